# Undos survive a fault handler that fails while its scope is being stopped.
process:
  segno: 1
  process: stopped-handler-fails
  partners: {p: }
  do:
    - flow:
        - scope:
          faultHandlers: [catchAll: [wait: 5s, invoke: p.notify, compensate]]
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
        - sequence: [wait: 1s, throw: y]
tests:
  - {name: stopped handler fails, partners: {p.notify: [fault: bad]}, steps: [advance: 1m], expect: {fault: y, calls: [p.a, p.notify, p.ua]}}
