# Each branch runs until it waits; a fault stops the later ones from starting.
process:
  segno: 1
  process: flow-order
  partners: {p: }
  variables: {t: ""}
  output: ${t}
  faultHandlers: [catchAll: [empty]]
  do:
    - flow:
        - sequence: [assign: {t: "${t}a"}, assign: {t: "${t}b"}, invoke: p.x, assign: {t: "${t}z"}]
        - sequence: [assign: {t: "${t}c"}, throw: x]
        - assign: {t: "${t}d"}
tests:
  - {name: flow order, expect: {output: abc}}
