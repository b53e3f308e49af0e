# Refused: bare call.
segno: 1
process: bare-call
do:
  - log: len(input)   # error: ${
