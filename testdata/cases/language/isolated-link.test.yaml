# A link between isolated scopes does not deadlock.
process:
  segno: 1
  process: isolated-link
  partners: {p: }
  do:
    - flow:
        - {scope: , isolated: true, do: [{invoke: p.b, targets: [a]}]}
        - {scope: , isolated: true, do: [{invoke: p.a, sources: [a]}]}
      links: [a]
tests:
  - {name: isolated link, steps: [advance: 1m], expect: {status: completed, calls: [p.a, p.b]}}
