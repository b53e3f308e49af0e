# Default compensation goes into inner scopes, newest first.
process:
  segno: 1
  process: nested-default-undo
  partners: {p: }
  do:
    - scope: a
      do:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - {invoke: p.b, compensationHandler: [invoke: p.ub]}
    - {invoke: p.c, compensationHandler: [invoke: p.uc]}
    - throw: x
tests:
  - {name: nested default undo, expect: {fault: x, calls: [p.a, p.b, p.c, p.uc, p.ub, p.ua]}}
