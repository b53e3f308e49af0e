# Backoff does not overflow.
process:
  segno: 1
  process: retry-many
  partners: {p: }
  do: [{invoke: p.a, retry: {attempts: 201, delay: 1h, factor: 10, maxDelay: 1h}}]
tests:
  - {name: retry many, partners: {p.a: [fault: unavailable]}, steps: [advance: 30d], expect: {elapsed: 200h}}
