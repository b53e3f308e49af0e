# An isolated scope undoes its inner work in its own handler.
process:
  segno: 1
  process: isolated-undo
  partners: {p: }
  do:
    - scope:
      isolated: true
      do: [{invoke: p.a, compensationHandler: [invoke: p.u]}]
    - scope:
      isolated: true
      do: [{invoke: p.b, compensationHandler: [invoke: p.v]}, throw: x]
tests:
  - {name: isolated undo, expect: {fault: x, calls: [p.a, p.b, p.v, p.u]}}
