# Every attempt sends what the first sent.
process:
  segno: 1
  process: retry-same-request
  partners: {p: }
  variables: {n: 1}
  do:
    - flow:
        - {invoke: p.a, with: "${n}", retry: {attempts: 2}}
        - assign: {n: 2}
tests:
  - {name: retry same request, partners: {p.a: [fault: unavailable, reply: 1]}, steps: [advance: 1m], expect: {calls: [{to: p.a, with: 1}, {to: p.a, with: 1}]}}
