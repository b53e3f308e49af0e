# Matching a set that has no key yet is a violation.
process:
  segno: 1
  process: uninitiated-set
  partners: {p: }
  correlationSets: {k: {m: message, p.a: message}}
  do:
    - switch: [{when: "false", do: [{invoke: p.a, with: 1, correlate: k}]}]
    - {receive: m, correlate: k}
tests:
  - {name: uninitiated set, expect: {fault: correlationViolation}}
