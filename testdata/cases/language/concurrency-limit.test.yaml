# Calls beyond 64 wait their turn without timing out.
process:
  segno: 1
  process: concurrency-limit
  partners: {p: }
  do: [{forEach: i, from: 1, to: 65, parallel: true, do: [{invoke: p.a, timeout: 15s}]}]
tests:
  - {name: concurrency limit, partners: {p.a: [{reply: 1, takes: 10s}]}, steps: [advance: 1m], expect: {status: completed, elapsed: 20s}}
