# Refused: braces in flow map.
segno: 1
process: braces-in-flow-map
do:
  - {log: ${input}}   # error: quote
