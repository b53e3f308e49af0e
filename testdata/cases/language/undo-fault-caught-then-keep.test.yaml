# Undos behind a caught failed undo are run by the catcher's compensate.
process:
  segno: 1
  process: undo-fault-caught-then-keep
  partners: {p: }
  faultHandlers: [catchAll: [compensate]]
  do:
    - scope:
      do:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - {invoke: p.b, compensationHandler: [invoke: p.ub]}
        - throw: x
tests:
  - {name: undo fault caught then keep, partners: {p.ub: [fault: bad]}, expect: {status: completed, calls: [p.a, p.b, p.ub, p.ua]}}
