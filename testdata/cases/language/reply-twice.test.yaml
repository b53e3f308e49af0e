# A second reply has no request.
process:
  segno: 1
  process: reply-twice
  do: [{receive: o, createInstance: true}, reply: o, reply: o]
tests:
  - {name: reply twice, steps: [send: o], expect: {fault: missingRequest, replies: [o]}}
