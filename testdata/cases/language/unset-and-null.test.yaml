# Nothing after the colon is no value; null is one.
process:
  segno: 1
  process: unset-and-null
  variables: {a: , b: null, c: ~}
  output: "${input ? a : [b, c]}"
  do: [empty]
tests:
  - {name: unset, input: true, expect: {fault: uninitializedVariable}}
  - {name: set to null, input: false, expect: {output: [null, null]}}
