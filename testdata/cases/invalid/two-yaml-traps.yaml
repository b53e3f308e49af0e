# Refused: two yaml traps.
segno: 1
process: two-yaml-traps
do:
  - log: [${input}]   # error: quote
  - log: ${input ? 1 : 2}   # error: quote
  - wait: soon   # error: duration
