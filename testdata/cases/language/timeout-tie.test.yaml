# An answer due at the scope's deadline loses to the earlier timer.
process:
  segno: 1
  process: timeout-tie
  partners: {p: }
  do: [{scope: , timeout: 10s, do: [{invoke: p.a, compensationHandler: [invoke: p.u]}]}]
tests:
  - {name: timeout tie, partners: {p.a: [{reply: 1, takes: 10s}]}, steps: [advance: 1m], expect: {fault: timeout, calls: [p.a, p.u]}}
