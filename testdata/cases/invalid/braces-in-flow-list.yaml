# Refused: braces in flow list.
segno: 1
process: braces-in-flow-list
do:
  - empty
  - log: [a, ${input.x}]   # error: quote
