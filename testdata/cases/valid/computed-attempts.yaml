# Unusual but valid: computed attempts.
segno: 1
process: computed-attempts
partners: {p: }
constants: {n: 3}
do:
  - {invoke: p.a, retry: {attempts: "${n}"}}
  - {forEach: i, in: [1], parallel: "${n}", do: [empty]}
