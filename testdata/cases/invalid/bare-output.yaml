# Refused: bare output.
segno: 1
process: bare-output
variables: {total: 0}
output: total * 2   # error: ${
do: [empty]
