# Refused: bad regexp.
segno: 1
process: bad-regexp
do:
  - log: ${input matches "("}   # error: regexp
