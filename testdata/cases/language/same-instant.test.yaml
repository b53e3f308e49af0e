# Events due at one instant run in the order scheduled.
process:
  segno: 1
  process: same-instant
  partners: {p: }
  variables: {t: ""}
  output: ${t}
  do:
    - flow:
        - sequence: [wait: 1s, wait: 1s, assign: {t: "${t}a"}]
        - sequence: [invoke: p.x, assign: {t: "${t}b"}]
        - sequence: [wait: 2s, assign: {t: "${t}c"}]
tests:
  - {name: same instant, partners: {p.x: [{reply: 1, takes: 2s}]}, steps: [advance: 2s], expect: {output: bca}}
