# A sibling's fault lets a running fault handler finish its undo.
process:
  segno: 1
  process: fault-during-undo
  partners: {p: }
  do:
    - flow:
        - scope:
          do:
            - {invoke: p.a, compensationHandler: [invoke: p.ua]}
            - {invoke: p.b, compensationHandler: [wait: 1m, invoke: p.ub]}
            - throw: x
        - sequence: [wait: 1s, throw: y]
tests:
  - {name: fault during undo, steps: [advance: 1h], expect: {fault: y, calls: [p.a, p.b, p.ub, p.ua]}}
