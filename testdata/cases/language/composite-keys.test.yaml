# The parts of a key stay apart.
process:
  segno: 1
  process: composite-keys
  correlationSets: {k: {o: [message.a, message.b]}}
  do: [{receive: o, createInstance: true, correlate: k}, wait: 1h]
tests:
  - {name: separators, steps: [{send: o, with: {a: "x,y", b: z}}, {send: o, with: {a: x, b: "y,z"}}], expect: {unconsumed: []}}
  - {name: spelling, steps: [{send: o, with: {a: 1e3, b: 1.50}}, {send: o, with: {a: "1000", b: "1.5"}}], expect: {unconsumed: [{to: o, fate: refused}]}}
  - {name: null is no key, steps: [{send: o, with: {a: null, b: 1}}], expect: {instances: [], unconsumed: [{to: o, fate: refused}]}}
