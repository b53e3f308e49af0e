# A scope whose fault was handled installs nothing.
process:
  segno: 1
  process: handled-scope-not-undone
  partners: {p: }
  do:
    - scope:
      faultHandlers: [{catch: y, keep: true, do: [empty]}]
      compensationHandler: [invoke: p.us]
      do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: y]
    - throw: x
tests:
  - {name: handled scope not undone, expect: {fault: x, calls: [p.a]}}
