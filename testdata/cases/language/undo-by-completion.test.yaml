# Parallel calls are undone in reverse order of completion, not of start.
process:
  segno: 1
  process: undo-by-completion
  partners: {p: }
  do:
    - flow:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - {invoke: p.b, compensationHandler: [invoke: p.ub]}
    - throw: x
tests:
  - {name: undo by completion, partners: {p.a: [{reply: 1, takes: 5s}]}, steps: [advance: 1m], expect: {calls: [p.a, p.b, p.ua, p.ub]}}
