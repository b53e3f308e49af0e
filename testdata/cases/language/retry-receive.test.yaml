# A retried scope may initiate its key again.
process:
  segno: 1
  process: retry-receive
  partners: {p: }
  do:
    - scope:
      retry: {attempts: 2}
      correlationSets: {k: {p.a: message, m: message}}
      timeout: 10s
      do: [{invoke: p.a, with: 1, correlate: {k: initiate}}, {receive: m, correlate: k}]
tests:
  - {name: retry receive, steps: [advance: 10500ms, {send: m, with: 1}, advance: 1s], expect: {status: completed}}
