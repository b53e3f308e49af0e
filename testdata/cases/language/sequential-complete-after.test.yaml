# completeAfter also ends a loop in sequence.
process:
  segno: 1
  process: sequential-complete-after
  output: ${r}
  do: [{forEach: i, from: 1, to: 1000000000, completeAfter: "${input}", collect: "${i}", into: r, do: [empty]}]
tests:
  - {name: two, input: 2, expect: {output: [1, 2]}}
  - {name: zero, input: 0, expect: {output: []}}
