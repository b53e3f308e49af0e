# Two undos that fail side by side are both retried.
process:
  segno: 1
  process: two-failed-undos
  partners: {p: }
  do:
    - flow:
        - {scope: , do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]}
        - {scope: , do: [{invoke: p.b, compensationHandler: [invoke: p.ub]}, wait: 1h]}
        - sequence: [wait: 1s, throw: x]
tests:
  - {name: two failed undos, partners: {p.ua: [fault: bad, reply: 1], p.ub: [fault: bad, reply: 1]}, steps: [advance: 1m, command: retry, expect: {status: suspended}, command: retry], expect: {fault: x}, always: 'succeeded("p.ua") == 1 && succeeded("p.ub") == 1'}
