# Work in scopes that a fault stops is undone newest first.
process:
  segno: 1
  process: stopped-branches-undo-order
  partners: {p: }
  do:
    - flow:
        - {scope: , do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]}
        - {scope: , do: [wait: 1s, {invoke: p.b, after: a, compensationHandler: [invoke: p.ub]}, wait: 1h]}
        - sequence: [{wait: 2s}, throw: x]
        - {empty: , name: a}
tests:
  - {name: stopped branches undo order, steps: [advance: 1m], expect: {calls: [p.a, p.b, p.ub, p.ua]}}
