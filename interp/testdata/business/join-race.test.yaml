# The losers of a race are stopped and undone before the process goes on.
process:
  segno: 1
  process: race
  partners: {p: }
  suppressJoinFailure: true
  do:
    - links: lost
      flow:
        - sequence:
            - join: race
              flow:
                - wait: 1s
                - {invoke: p.book, compensationHandler: [invoke: p.cancel], sources: lost}
                - scope:
                  do: [{invoke: p.hold, compensationHandler: [invoke: p.release]}, wait: 1h]
            - invoke: p.next
        - {invoke: p.unbooked, targets: lost, joinCondition: not lost}
tests:
  - name: a call in flight is awaited
    partners: {p.book: [{reply: 1, takes: 9s}]}
    steps: [advance: 1d]
    expect: {elapsed: 9s, calls: [p.book, p.hold, p.cancel, p.release, p.next, p.unbooked]}
