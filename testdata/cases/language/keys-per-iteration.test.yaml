# Each iteration holds its own key until it ends.
process:
  segno: 1
  process: keys-per-iteration
  partners: {p: }
  output: ${r}
  do:
    - forEach: i
      in: [1, 2]
      parallel: true
      collect: ${v}
      into: r
      do:
        - scope:
          correlationSets: {k: {p.a: message, done: message.id}}
          do: [{invoke: p.a, with: "${i}", correlate: k}, {receive: done, correlate: k}]
        - {invoke: p.b, into: v}
tests:
  - {name: keys per iteration, partners: {p.b: [reply: x, reply: y]}, steps: [{send: done, with: {id: 2}}, {send: done, with: {id: 2}}, {send: done, with: {id: 1}}], expect: {output: [y, x], unconsumed: [{to: done, fate: held}]}}
