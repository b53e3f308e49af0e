# Left-overs start and feed new instances in order.
process:
  segno: 1
  process: left-overs-in-order
  correlationSets: {k: {i: message.k}}
  output: ${a.n}${b.n}
  do: [{receive: i, createInstance: true, into: a, correlate: k}, {receive: i, into: b, correlate: k}, wait: 1s]
tests:
  - {name: left overs in order, steps: [{send: i, with: {k: 1, n: a}}, {send: i, with: {k: 1, n: b}}, {send: i, with: {k: 1, n: c}}, {send: i, with: {k: 1, n: d}}, {send: i, with: {k: 1, n: e}}, {send: i, with: {k: 1, n: f}}, advance: 1m], expect: {instances: [{output: ab}, {output: cd}, {output: ef}]}}
