# Two receives for one message conflict.
process:
  segno: 1
  process: conflicting-receive
  correlationSets: {k: {o: message, m: message}}
  do:
    - {receive: o, createInstance: true, correlate: k}
    - flow: [{receive: m, correlate: k}, {receive: m, correlate: k}]
tests:
  - {name: conflicting receive, steps: [{send: o, with: 1}], expect: {fault: conflictingReceive}}
