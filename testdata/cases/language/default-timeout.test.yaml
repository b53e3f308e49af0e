# A call times out after five minutes and is not undone.
process:
  segno: 1
  process: default-timeout
  partners: {p: }
  do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}]
tests:
  - {name: default timeout, partners: {p.a: [{reply: 1, takes: 1h}]}, steps: [advance: 2h], expect: {fault: timeout, elapsed: 5m, calls: [p.a]}}
