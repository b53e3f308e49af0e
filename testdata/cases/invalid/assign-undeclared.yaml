# Refused: assign undeclared.
segno: 1
process: assign-undeclared
do:
  - assign: {zed: 2}   # error: zed
