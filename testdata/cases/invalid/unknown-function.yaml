# Refused: unknown function.
segno: 1
process: unknown-function
do:
  - log: ${lenn(input)}   # error: len
