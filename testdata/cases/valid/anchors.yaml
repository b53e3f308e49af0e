# Unusual but valid: anchors.
segno: 1
process: anchors
partners: {p: }
do:
  - &a {invoke: p.a, retry: &r {attempts: 2}}
  - *a
  - {invoke: p.b, retry: *r}
