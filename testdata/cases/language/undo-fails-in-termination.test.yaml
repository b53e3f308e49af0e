# An undo that fails under a default termination handler is not dropped.
process:
  segno: 1
  process: undo-fails-in-termination
  partners: {p: }
  do:
    - flow:
        - scope:
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]
        - sequence: [wait: 1s, throw: x]
tests:
  - {name: undo fails in termination, partners: {p.ua: [fault: bad, reply: 1]}, steps: [advance: 2s, expect: {status: suspended}, command: retry], expect: {fault: x, calls: [p.a, p.ua, p.ua]}}
