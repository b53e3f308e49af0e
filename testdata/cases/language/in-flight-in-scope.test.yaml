# A plain call in flight inside a scope with a handler is dropped.
process:
  segno: 1
  process: in-flight-in-scope
  partners: {p: }
  do:
    - flow:
        - {scope: , compensationHandler: [invoke: p.u], do: [invoke: p.a]}
        - throw: x
tests:
  - {name: in flight in scope, partners: {p.a: [{reply: 1, takes: 9s}]}, steps: [advance: 1m], expect: {elapsed: 0s, calls: [p.a]}}
