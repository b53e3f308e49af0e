# A number that only passes through keeps its digits.
process:
  segno: 1
  process: pass-through
  output: "${input}|${[input]}|${max(input, 0)}"
  do: [empty]
tests:
  - {name: pass through, input: 1.0000000000000000000000000000000000000010, expect: {output: "1.0000000000000000000000000000000000000010|[1.0000000000000000000000000000000000000010]|1.0000000000000000000000000000000000000010"}}
