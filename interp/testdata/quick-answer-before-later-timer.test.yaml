# An answer that takes no time comes before a timer set after its call, and after one set before it.
process:
  segno: 1
  process: quick-answer-before-later-timer
  partners: {p: }
  variables: {order: ""}
  output: ${order}
  do:
    - flow:
        - sequence: [wait: 0s, assign: {order: "${order}a"}]
        - sequence: [invoke: p.quick, assign: {order: "${order}b"}]
        - sequence: [wait: 0s, assign: {order: "${order}c"}]
        - sequence: [invoke: p.quick, assign: {order: "${order}d"}]
tests:
  - {name: in written order, expect: {output: abcd}}
