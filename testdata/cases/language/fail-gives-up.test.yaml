# Failing an undo gives up the rest of its scope, but not outer undos.
process:
  segno: 1
  process: fail-gives-up
  partners: {p: }
  do:
    - {invoke: p.a, compensationHandler: [invoke: p.ua]}
    - scope:
      do: [{invoke: p.b, compensationHandler: [invoke: p.ub]}, {invoke: p.c, compensationHandler: [invoke: p.uc]}, throw: x]
tests:
  - {name: fail gives up, partners: {p.uc: [fault: bad]}, steps: [command: fail], expect: {fault: bad, calls: [p.a, p.b, p.c, p.uc, p.ua]}}
