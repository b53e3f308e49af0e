# Exit runs no handler and waits for no call.
process:
  segno: 1
  process: exit-runs-nothing
  partners: {p: }
  do:
    - flow:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - {scope: , terminationHandler: [invoke: p.th], do: [wait: 1h]}
        - exit
        - invoke: p.never
tests:
  - {name: exit runs nothing, partners: {p.a: [{reply: 1, takes: 9s}]}, steps: [advance: 1m], expect: {status: exited, elapsed: 0s, calls: [p.a]}}
