# A cancel during compensation neither repeats nor drops an undo.
process:
  segno: 1
  process: cancel-during-undo
  partners: {p: }
  do:
    - {invoke: p.a, compensationHandler: [invoke: p.ua]}
    - {invoke: p.b, compensationHandler: [wait: 1m, invoke: p.ub]}
    - throw: x
tests:
  - {name: cancel during undo, steps: [command: cancel, advance: 1h], expect: {calls: [p.a, p.b, p.ub, p.ua]}}
