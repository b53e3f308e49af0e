# Process variables and handlers may use the starting message.
process:
  segno: 1
  process: start-then-variables
  partners: {p: }
  variables: {n: "${input.n}"}
  correlationSets: {k: {o: message.n, m: message}}
  eventHandlers: [{onEvent: m, correlate: k, do: [invoke: p.m]}, {onAlarm: "${first.n}s", do: [invoke: p.t]}]
  do: [{receive: o, createInstance: true, into: first, correlate: k}, wait: 1m]
tests:
  - {name: start then variables, steps: [{send: m, with: 3}, {send: o, with: {n: 3}}, advance: 3s], expect: {calls: [p.m, p.t]}}
