# A callback that beats the answer with its key is kept.
process:
  segno: 1
  process: callback-before-answer
  partners: {p: }
  correlationSets: {k: {p.a.response: message.id, done: message.id}}
  do:
    - {receive: go, createInstance: true}
    - {invoke: p.a, correlateResponse: k}
    - {receive: done, correlate: k}
tests:
  - {name: early, partners: {p.a: [{reply: {id: 7}, takes: 5s}]}, steps: [send: go, {send: done, with: {id: 7}}, advance: 5s], expect: {status: completed}}
  - {name: key taken, partners: {p.a: [reply: {id: 7}]}, steps: [send: go, send: go], expect: {instances: [{status: waiting}, {fault: correlationViolation}]}}
