# Waits stop growing at maxDelay.
process:
  segno: 1
  process: retry-max-delay
  partners: {p: }
  do: [{invoke: p.a, retry: {attempts: 5, delay: 2s, factor: 1.5, maxDelay: 5s}}]
tests:
  - {name: retry max delay, partners: {p.a: [fault: unavailable]}, steps: [advance: 1h], expect: {elapsed: 14500ms}}
