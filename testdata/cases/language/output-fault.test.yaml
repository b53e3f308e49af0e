# A fault in output undoes the work.
process:
  segno: 1
  process: output-fault
  partners: {p: }
  output: ${input.nope}
  do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}]
tests:
  - {name: output fault, input: {}, expect: {fault: selectionFailure, calls: [p.a, p.ua]}}
