# Scopes are undone whole, by their own completion.
process:
  segno: 1
  process: interleaved-undo
  partners: {p: }
  do:
    - flow:
        - {scope: , do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 5s]}
        - {scope: , do: [wait: 1s, {invoke: p.b, compensationHandler: [invoke: p.ub]}]}
    - throw: x
tests:
  - {name: interleaved undo, steps: [advance: 1m], expect: {calls: [p.a, p.b, p.ua, p.ub]}}
