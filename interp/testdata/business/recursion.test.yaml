process:
  segno: 1
  process: endless
  do: [call: endless]
tests:
  - {name: it ends at the limit, expect: {fault: rejected}}
