# One failed iteration of a parallel saga undoes the others newest first.
process:
  segno: 1
  process: parallel-saga
  partners: {p: }
  do:
    - forEach: i
      in: [1, 2, 3]
      parallel: true
      do:
        - {invoke: p.book, with: "${i}", compensationHandler: [{invoke: p.cancel, with: "${i}"}]}
        - invoke: p.pay
tests:
  - {name: parallel saga, partners: {p.pay: [{reply: 1, takes: 9s}, {reply: 1, takes: 9s}, {fault: x, takes: 1s}]}, steps: [advance: 1m], expect: {calls: [p.book, p.book, p.book, p.pay, p.pay, p.pay, {to: p.cancel, with: 3}, {to: p.cancel, with: 2}, {to: p.cancel, with: 1}]}}
