# Refused: single equals.
segno: 1
process: single-equals
do:
  - while: input = 1   # error: ==
    do: [empty]
