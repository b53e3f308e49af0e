# Unusual but valid: merge.
segno: 1
process: merge
partners: {p: }
do:
  - &a {invoke: p.a, timeout: 1s}
  - {<<: *a, timeout: 2s}
