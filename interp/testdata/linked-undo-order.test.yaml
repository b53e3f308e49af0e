# A call that waited for another is undone before it.
process:
  segno: 1
  process: linked-undo-order
  partners: {p: }
  do:
    - flow:
        - {scope: , do: [{invoke: p.a, name: a, compensationHandler: [invoke: p.ua]}, wait: 1h]}
        - {scope: , do: [{invoke: p.b, after: a, compensationHandler: [invoke: p.ub]}, wait: 1h]}
        - sequence: [{wait: 2s}, throw: x]
tests:
  - {name: linked undo order, steps: [advance: 1m], expect: {calls: [p.a, p.b, p.ub, p.ua]}}
