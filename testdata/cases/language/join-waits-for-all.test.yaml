# A join waits for every link, even when one is true.
process:
  segno: 1
  process: join-waits-for-all
  partners: {p: }
  do:
    - flow:
        - {invoke: p.c, targets: [a, b]}
        - {empty: , sources: [a]}
        - {wait: 1m, sources: {b: "false"}}
      links: [a, b]
tests:
  - {name: join waits for all, steps: [advance: 59s, expect: {calls: []}, advance: 1s], expect: {status: completed, calls: [p.c]}}
