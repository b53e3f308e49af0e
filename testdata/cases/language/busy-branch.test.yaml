# A long branch runs until it waits before the next starts.
process:
  segno: 1
  process: busy-branch
  variables: {n: 0, seen: }
  output: ${seen}
  do: [flow: [{while: n < 30000, do: [assign: {n: "${n + 1}"}]}, assign: {seen: "${n}"}]]
tests:
  - {name: busy branch, expect: {output: 30000}}
