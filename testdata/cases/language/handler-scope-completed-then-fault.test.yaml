# Work completed in a fault handler that then fails is undone.
process:
  segno: 1
  process: handler-scope-completed-then-fault
  partners: {p: }
  do:
    - scope:
      faultHandlers: [catchAll: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, invoke: p.b]]
      do: [throw: x]
tests:
  - {name: handler scope completed then fault, partners: {p.b: [fault: y]}, expect: {fault: y, calls: [p.a, p.b, p.ua]}}
