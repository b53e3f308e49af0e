# A repeat of a dead message is still ignored.
process:
  segno: 1
  process: dead-then-repeat
  operations: {m: {id: message, hold: 1h}}
  correlationSets: {k: {o: message, m: message}}
  do: [{receive: o, createInstance: true, correlate: k}, {receive: m, correlate: k}]
tests:
  - {name: dead then repeat, steps: [{send: m, with: 1}, advance: 2h, {send: o, with: 1}, {send: m, with: 1}], expect: {unconsumed: [{to: m, fate: dead}, {to: m, fate: ignored}]}}
