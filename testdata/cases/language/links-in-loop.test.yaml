# Links start afresh in each round.
process:
  segno: 1
  process: links-in-loop
  partners: {p: }
  do:
    - forEach: i
      from: 1
      to: 3
      parallel: true
      do:
        - flow:
            - {invoke: p.b, with: "${i}", after: [w], targets: [a], suppressJoinFailure: true}
            - {wait: "${4 - i}s", name: w, sources: {a: i > 0}}
          links: [a]
tests:
  - {name: links in loop, steps: [advance: 1m], expect: {calls: [{to: p.b, with: 3}, {to: p.b, with: 2}, {to: p.b, with: 1}]}}
