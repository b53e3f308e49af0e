# A handler's own dead paths are eliminated even when their links belong to a flow that is being stopped.
process:
  segno: 1
  process: dead-link-in-a-handler
  partners: {p: }
  suppressJoinFailure: true
  do:
    - flow:
        - {wait: 1h, sources: [never]}
        - sequence:
            - switch: [{when: false, do: [{empty: , targets: [never]}]}]
            - scope: work
              do: [wait: 1h]
              terminationHandler:
                - flow:
                    - {invoke: p.first, sources: [before]}
                    - switch: [{when: false, do: [{invoke: p.middle, targets: [before], sources: [behind]}]}]
                    - {invoke: p.last, targets: [behind], joinCondition: "true"}
      links: [never, before, behind]
tests:
  - name: cancelled
    partners: {p.first: [{reply: 1, takes: 1m}]}
    steps: [command: cancel, expect: {calls: [p.first]}, advance: 1m]
    expect: {status: cancelled, calls: [p.first, p.last]}
