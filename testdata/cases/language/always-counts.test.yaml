# always sees the successful answers.
process:
  segno: 1
  process: always-counts
  partners: {p: }
  do: [{invoke: p.a, compensationHandler: [invoke: p.u]}, invoke: p.b]
tests:
  - {name: faulted, partners: {p.b: [fault: x]}, always: 'status == "completed" || succeeded("p.a") == succeeded("p.u")'}
  - {name: fault is a name, partners: {p.b: [fault: x]}, always: 'fault == "x" && output == nil'}
