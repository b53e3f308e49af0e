# Each round's losers run on beside later rounds, with links of their own. A dead path wins nothing.
process:
  segno: 1
  process: rounds
  partners: {p: }
  suppressJoinFailure: true
  variables: {n: 0}
  do:
    - while: n < 2
      do:
        - assign: {n: "${n + 1}"}
        - join: any
          links: [never, ready]
          flow:
            - sequence: [{empty: , sources: {never: "false"}}, wait: 1s]
            - {invoke: p.dead, targets: never}
            - {wait: 10s, sources: ready}
            - {invoke: p.loser, targets: ready}
        - invoke: p.round
tests:
  - name: two rounds
    steps: [advance: 10s, expect: {calls: [p.round, p.round, p.loser]}, advance: 1m]
    expect: {status: completed, elapsed: 11s, calls: [p.round, p.round, p.loser, p.loser]}
