# Bounds are inclusive whole numbers.
process:
  segno: 1
  process: for-each-bounds
  output: ${r}
  do: [{forEach: i, from: "${input[0]}", to: "${input[1]}", collect: "${i}", into: r, do: [empty]}]
tests:
  - {name: one, input: [0, 0], expect: {output: [0]}}
  - {name: backwards, input: [3, 1], expect: {output: []}}
  - {name: fraction, input: [1, 2.5], expect: {fault: invalidExpressionValue}}
  - {name: text, input: [1, x], expect: {fault: invalidExpressionValue}}
  - {name: whole decimal, input: [1.0, 2.00], expect: {output: [1, 2]}}
