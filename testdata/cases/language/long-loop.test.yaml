# A long loop without waits finishes.
process:
  segno: 1
  process: long-loop
  variables: {n: 0}
  output: ${n}
  do: [{repeatUntil: n >= 100000, do: [assign: {n: "${n + 1}"}]}]
tests:
  - {name: long loop, expect: {output: 100000}}
