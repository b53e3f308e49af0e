# Refused: bare sum.
segno: 1
process: bare-sum
variables: {total: 0}
do:
  - assign:
      total: total + 1   # error: ${total + 1}
