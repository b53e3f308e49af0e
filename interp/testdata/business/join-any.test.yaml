# The losers of join: any belong to the scope, and keep their links.
process:
  segno: 1
  process: any
  partners: {p: }
  do:
    - scope: offers
      faultHandlers: [{catch: late, do: [compensate, invoke: p.caught]}]
      do:
        - links: [slow, told]
          flow:
            - sequence:
                - join: any
                  flow:
                    - wait: 1s
                    - sequence:
                        - {wait: 5s, sources: slow}
                        - {invoke: p.loser, targets: told}
                - {invoke: p.next, compensationHandler: [invoke: p.undoNext]}
            - {invoke: p.follower, targets: slow, sources: told}
    - invoke: p.after
tests:
  - name: links lead out of a loser and into it, and the scope waits
    steps: [advance: 2s, expect: {calls: [p.next]}, advance: 1m]
    expect: {status: completed, elapsed: 5s, calls: [p.next, p.follower, p.loser, p.after]}
  - name: a loser's fault is raised in the scope
    partners: {p.loser: [fault: late]}
    steps: [advance: 1m]
    expect: {status: completed, calls: [p.next, p.follower, p.loser, p.undoNext, p.caught, p.after]}
