# A final scope installs nothing, but undoes its work if it fails itself.
process:
  segno: 1
  process: final-scope
  partners: {p: }
  do:
    - scope:
      final: true
      do:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - invoke: p.b
    - throw: x
tests:
  - {name: completes, expect: {calls: [p.a, p.b]}}
  - {name: fails, partners: {p.b: [fault: y]}, expect: {fault: y, calls: [p.a, p.b, p.ua]}}
