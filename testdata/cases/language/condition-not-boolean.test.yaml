# A condition must be a boolean.
process:
  segno: 1
  process: condition-not-boolean
  do: [{while: input, do: [exit]}]
tests:
  - {name: text, input: "true", expect: {fault: invalidExpressionValue}}
  - {name: nothing, input: null, expect: {fault: invalidExpressionValue}}
