# A duration in the output is compared with its text.
process:
  segno: 1
  process: duration-compare
  output: ["${duration('90m')}", "${duration('1d')}", "${now()}"]
  do: [empty]
tests:
  - {name: duration compare, expect: {output: [90m, 24h, "2030-01-01T01:00:00+01:00"]}}
