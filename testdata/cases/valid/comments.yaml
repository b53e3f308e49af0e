# Unusual but valid: comments.
segno: 1
process: comments
# - log: ${a ? b : c} !x
do:
  - log: x # costs ${price}
  - log: "a #${input}"
  - log: |
      !x #${input} [${input}]
