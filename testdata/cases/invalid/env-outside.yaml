# Refused: env outside.
segno: 1
process: env-outside
do:
  - log: ${env.HOME}   # error: binding
