# A termination handler that fails before its compensate.
process:
  segno: 1
  process: termination-handler-fails-early
  partners: {p: }
  do:
    - flow:
        - scope:
          terminationHandler: [invoke: p.notify, compensate]
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]
        - sequence: [wait: 1s, throw: x]
tests:
  - {name: termination handler fails early, partners: {p.notify: [fault: bad]}, steps: [advance: 1m], expect: {fault: x, calls: [p.a, p.notify, p.ua]}}
