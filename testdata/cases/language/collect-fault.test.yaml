# A fault in collect undoes its iteration.
process:
  segno: 1
  process: collect-fault
  partners: {p: }
  do: [{forEach: i, in: [1], collect: "${v.x}", into: r, do: [{invoke: p.a, into: v, compensationHandler: [invoke: p.u]}]}]
tests:
  - {name: collect fault, expect: {fault: selectionFailure, calls: [p.a, p.u]}}
