# A handler runs at most once.
process:
  segno: 1
  process: undo-named-then-all
  partners: {p: }
  faultHandlers: [catchAll: [compensate: a, compensate: a, compensate, compensate]]
  do:
    - {invoke: p.a, name: a, compensationHandler: [invoke: p.ua]}
    - {invoke: p.b, compensationHandler: [invoke: p.ub]}
    - throw: x
tests:
  - {name: undo named then all, expect: {status: completed, calls: [p.a, p.b, p.ua, p.ub]}}
