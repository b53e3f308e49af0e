# Either message may start the instance.
process:
  segno: 1
  process: multi-start
  correlationSets: {k: {a: message, b: message}}
  do:
    - flow: [{receive: a, createInstance: true, correlate: k}, {receive: b, createInstance: true, correlate: k}]
    - wait: 1h
tests:
  - {name: b first, steps: [{send: b, with: 1}, {send: b, with: 1}, {send: a, with: 1}, advance: 1h], expect: {status: completed, unconsumed: [{to: b, fate: refused}]}}
  - {name: key free again, steps: [{send: a, with: 1}, {send: b, with: 1}, advance: 1h, {send: a, with: 1}], expect: {instances: [{status: completed}, {status: waiting}]}}
