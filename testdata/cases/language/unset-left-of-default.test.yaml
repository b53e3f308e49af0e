# An unset variable left of ?? is still a fault.
process:
  segno: 1
  process: unset-left-of-default
  variables: {a: }
  output: ${a ?? 1}
  do: [empty]
tests:
  - {name: unset left of default, expect: {fault: uninitializedVariable}}
