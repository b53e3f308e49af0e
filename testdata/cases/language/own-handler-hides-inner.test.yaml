# A scope's own compensation handler replaces the inner ones.
process:
  segno: 1
  process: own-handler-hides-inner
  partners: {p: }
  do:
    - scope:
      compensationHandler: [invoke: p.us]
      do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}]
    - throw: x
tests:
  - {name: own handler hides inner, expect: {calls: [p.a, p.us]}}
