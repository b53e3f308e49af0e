# Refused: inner variable.
segno: 1
process: inner-variable
partners: {p: }
do:
  - {scope: , do: [{invoke: p.a, into: inner}]}
  - log: ${inner}   # error: inner
