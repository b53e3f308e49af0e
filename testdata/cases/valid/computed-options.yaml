# Unusual but valid: computed options.
segno: 1
process: computed-options
partners: {p: }
do:
  - {invoke: p.a, timeout: "${input}s", retry: {attempts: 3, delay: "${input}s", on: busy}}
  - {scope: , timeout: "${input}", do: [empty]}
  - {forEach: i, in: [1], completeAfter: "${input}", do: [empty]}
