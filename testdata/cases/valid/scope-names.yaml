# A scope's name may come again in another scope, handler or loop, and on what is no scope.
segno: 1
process: scope-names
partners: {p: }
faultHandlers:
  - {catch: x, do: [{scope: a, do: [empty]}]}
  - catchAll: [{scope: a, do: [empty]}]
do:
  - {scope: a, do: [{scope: a, do: [empty]}]}
  - {invoke: p.a, name: a}
  - {forEach: i, in: [], do: [{scope: a, do: [empty]}]}
