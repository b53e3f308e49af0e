# The list is read once, and null results are kept.
process:
  segno: 1
  process: for-each-list-fixed
  variables: {l: [1, 2]}
  output: ${r}
  do: [{forEach: i, in: "${l}", collect: "${i == 1 ? nil : i}", into: r, do: [assign: {l: "${concat(l, [9])}"}]}]
tests:
  - {name: for each list fixed, expect: {output: [null, 2]}}
