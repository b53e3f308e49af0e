# A failed iteration undoes the done and the in-flight, and starts no more.
process:
  segno: 1
  process: for-each-fault
  partners: {p: }
  do:
    - forEach: i
      in: [1, 2, 3, 4, 5]
      parallel: 2
      do: [{invoke: p.a, with: "${i}", compensationHandler: [{invoke: p.u, with: "${request}"}]}]
tests:
  - {name: for each fault, partners: {p.a: [{reply: 1, takes: 1s}, {reply: 1, takes: 9s}, fault: x]}, steps: [advance: 1m], expect: {fault: x, calls: [p.a, p.a, p.a, {to: p.u, with: 2}, {to: p.u, with: 1}]}}
