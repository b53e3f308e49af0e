# Empty text is a key like any other.
process:
  segno: 1
  process: empty-key
  correlationSets: {k: {o: message}}
  do: [{receive: o, createInstance: true, correlate: k}]
tests:
  - {name: empty key, steps: [{send: o, with: ""}], expect: {status: completed}}
