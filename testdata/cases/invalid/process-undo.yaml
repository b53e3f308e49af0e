# Refused: process undo.
segno: 1
process: process-undo
compensationHandler: [empty]   # error: scope
do: [empty]
