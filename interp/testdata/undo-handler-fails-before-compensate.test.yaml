# Inner undos survive a compensation handler that fails before its compensate.
process:
  segno: 1
  process: undo-handler-fails-before-compensate
  partners: {p: }
  faultHandlers: [catchAll: [compensate]]
  do:
    - scope:
      do:
        - scope:
          compensationHandler: [invoke: p.notify, compensate]
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}]
        - throw: x
tests:
  - {name: undo handler fails before compensate, partners: {p.notify: [fault: bad]}, expect: {calls: [p.a, p.notify, p.ua]}}
