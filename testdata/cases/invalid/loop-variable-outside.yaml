# Refused: loop variable outside.
segno: 1
process: loop-variable-outside
do:
  - {forEach: item, in: [1], do: [empty]}
  - log: ${item}   # error: item
