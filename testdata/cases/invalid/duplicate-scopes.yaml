# Two scopes of one name directly inside one scope.
segno: 1
process: duplicates
partners: {p: }
faultHandlers:
  - catchAll: [compensate: a]
do:
  - {scope: a, do: [empty]}
  - flow:
      - {scope: a, do: [empty]}   # error: duplicate
      - {invoke: p.a, name: a, compensationHandler: [empty]}   # error: unique
