# Links out of untaken cases and unused handlers become false.
process:
  segno: 1
  process: dead-path-switch
  partners: {p: }
  do:
    - flow:
        - switch: [{when: input, do: [{empty: , sources: [a]}]}]
        - {scope: , faultHandlers: [catchAll: [{empty: , sources: [b]}]], terminationHandler: [{empty: , sources: [c]}], do: [empty]}
        - {invoke: p.a, targets: [a, b, c], sources: [d]}
        - {invoke: p.none, targets: [d], joinCondition: not d}
      links: [a, b, c, d]
      suppressJoinFailure: true
tests:
  - {name: taken, input: true, expect: {status: completed, calls: [p.a]}}
  - {name: not taken, input: false, expect: {status: completed, calls: [p.none]}}
