# A call whose answer breaks its correlation took effect, and the fault is raised.
process:
  segno: 1
  process: violation-still-undone
  partners: {p: }
  correlationSets: {k: {p.a: message, p.a.response: message}}
  do: [{invoke: p.a, with: 1, correlate: k, correlateResponse: {k: match}}]
tests:
  - {name: violation still undone, partners: {p.a: [reply: 2]}, expect: {fault: correlationViolation}}
