# A link into a retried scope holds for each attempt.
process:
  segno: 1
  process: link-into-retry-scope
  partners: {p: }
  do:
    - flow:
        - {wait: 1s, name: w}
        - {scope: , after: [w], retry: {attempts: 2}, do: [invoke: p.a]}
tests:
  - {name: link into retry scope, partners: {p.a: [fault: x, reply: 1]}, steps: [advance: 1m], expect: {status: completed, elapsed: 2s}}
