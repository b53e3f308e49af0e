# One message that fits two sets is ambiguous.
process:
  segno: 1
  process: ambiguous-receive
  correlationSets: {k: {o: message.a, m: message.a}, j: {o: message.b, m: message.b}}
  do:
    - {receive: o, createInstance: true, correlate: [k, j]}
    - flow: [{receive: m, correlate: k}, {receive: m, correlate: j}]
tests:
  - {name: both, steps: [{send: o, with: {a: 1, b: 2}}, {send: m, with: {a: 1, b: 2}}], expect: {fault: ambiguousReceive, unconsumed: []}}
  - {name: one each, steps: [{send: o, with: {a: 1, b: 2}}, {send: m, with: {b: 2}}, {send: m, with: {a: 1, b: 9}}], expect: {status: completed}}
