# A message addressed by id needs no key.
process:
  segno: 1
  process: by-instance-no-key
  correlationSets: {k: {o: message.id, m: message.id}}
  do: [{receive: o, createInstance: true, correlate: k}, {receive: m, correlate: instance}]
tests:
  - {name: by instance no key, steps: [{send: o, with: {id: 1}}, {send: m, instance: 1, with: {}}], expect: {status: completed}}
