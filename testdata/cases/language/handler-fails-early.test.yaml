# A handler that fails before its compensate.
process:
  segno: 1
  process: handler-fails-early
  partners: {p: }
  do:
    - scope:
      faultHandlers: [catchAll: [invoke: p.notify, compensate]]
      do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
tests:
  - {name: handler fails early, partners: {p.notify: [fault: bad]}, expect: {fault: bad, calls: [p.a, p.notify, p.ua]}}
