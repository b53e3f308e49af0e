# A fault in a link's condition leaves the completed call to be undone.
process:
  segno: 1
  process: link-condition-fault
  partners: {p: }
  do:
    - flow: [{invoke: p.a, sources: {a: input.x}, compensationHandler: [invoke: p.u]}, {empty: , targets: [a]}]
      links: [a]
tests:
  - {name: link condition fault, input: {}, expect: {fault: selectionFailure, calls: [p.a, p.u]}}
