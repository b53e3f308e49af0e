# Only a list can be looped over.
process:
  segno: 1
  process: for-each-not-list
  do: [{forEach: i, in: "${input}", do: [empty]}]
tests:
  - {name: map, input: {a: 1}, expect: {fault: invalidExpressionValue}}
  - {name: nothing, input: null, expect: {fault: invalidExpressionValue}}
