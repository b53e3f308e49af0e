# A schema refuses, a refusal is not remembered, and hold is the operation's.
process:
  segno: 1
  process: schema-and-hold
  operations:
    o: {id: message.id, schema: {type: object, required: [v], properties: {v: {type: number, multipleOf: 0.01}}}}
    m: {hold: 1h}
  correlationSets: {k: {o: message.id, m: message}}
  do: [{receive: o, createInstance: true, correlate: k}, wait: 3d, {receive: m, correlate: k}]
tests:
  - {name: refused then fixed, steps: [{send: o, with: {id: 1}}, {send: o, with: {id: 1, v: 19.99}}], expect: {status: waiting, unconsumed: [{to: o, fate: refused}]}}
  - {name: hold ends, steps: [{send: m, with: 1}, advance: 1h], expect: {unconsumed: [{to: m, fate: dead}]}}
  - {name: held for an instance, steps: [{send: m, with: 1}, {send: o, with: {id: 1, v: 1}}, advance: 3d], expect: {status: completed}}
