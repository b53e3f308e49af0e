# The losing arm's links are false at once.
process:
  segno: 1
  process: dead-path-pick
  partners: {p: }
  do:
    - flow:
        - pick:
            - {onMessage: m, do: [{empty: , sources: [a]}]}
            - {onAlarm: 1s, do: [wait: 1h]}
        - {invoke: p.ok, targets: [a], joinCondition: "!a"}
      links: [a]
tests:
  - {name: dead path pick, steps: [advance: 2s], expect: {calls: [p.ok]}}
