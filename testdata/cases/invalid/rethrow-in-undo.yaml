# Refused: rethrow in undo.
segno: 1
process: rethrow-in-undo
do:
  - scope:
    compensationHandler: [rethrow]   # error: fault handler
    do: [empty]
