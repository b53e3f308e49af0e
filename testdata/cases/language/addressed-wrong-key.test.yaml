# A message addressed by id must still fit the key.
process:
  segno: 1
  process: addressed-wrong-key
  correlationSets: {k: {o: message, m: message}}
  do: [{receive: o, createInstance: true, correlate: k}, {receive: m, correlate: k}]
tests:
  - {name: right key, steps: [{send: o, with: 1}, {send: m, instance: 1, with: 1}], expect: {status: completed}}
