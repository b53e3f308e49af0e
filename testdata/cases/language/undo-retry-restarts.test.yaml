# An operator's retry gives an undo all its attempts again.
process:
  segno: 1
  process: undo-retry-restarts
  partners: {p: }
  do: [{invoke: p.a, compensationHandler: [{invoke: p.ua, retry: {attempts: 2}}]}, throw: x]
tests:
  - {name: undo retry restarts, partners: {p.ua: [fault: unavailable, fault: unavailable, fault: unavailable, reply: 1]}, steps: [advance: 1m, command: retry, advance: 1m], expect: {fault: x}}
