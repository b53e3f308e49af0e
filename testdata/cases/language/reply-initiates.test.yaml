# A reply may initiate a key.
process:
  segno: 1
  process: reply-initiates
  correlationSets: {k: {o.reply: message.t, m: message.t}}
  do: [{receive: o, createInstance: true}, {reply: o, with: {t: "T${instance.id}"}, correlate: k}, {receive: m, correlate: k}]
tests:
  - {name: reply initiates, steps: [send: o, send: o, {send: m, with: {t: T2}}], expect: {instances: [{status: waiting}, {status: completed}]}}
