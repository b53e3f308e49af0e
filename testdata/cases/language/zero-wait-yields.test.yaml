# A wait of nothing lets other branches run.
process:
  segno: 1
  process: zero-wait-yields
  partners: {p: }
  do: [flow: [sequence: [wait: 0s, invoke: p.b], invoke: p.a]]
tests:
  - {name: zero wait yields, expect: {status: completed, calls: [p.a, p.b]}}
