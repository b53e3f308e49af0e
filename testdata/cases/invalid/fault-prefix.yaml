# Refused: fault prefix.
segno: 1
process: fault-prefix
do:
  - throw: zz:bad   # error: zz
