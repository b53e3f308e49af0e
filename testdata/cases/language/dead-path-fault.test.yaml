# Links out of a faulted scope's body are false; the scope's own are true.
process:
  segno: 1
  process: dead-path-fault
  partners: {p: }
  do:
    - flow:
        - scope:
          sources: [s]
          faultHandlers: [catchAll: [{empty: , sources: [h]}]]
          do: [throw: x, {empty: , sources: [a]}]
        - {invoke: p.ok, targets: [a, s, h], joinCondition: s && h && !a}
      links: [a, s, h]
tests:
  - {name: dead path fault, expect: {status: completed, calls: [p.ok]}}
