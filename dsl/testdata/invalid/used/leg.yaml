segno: 1
process: leg
output: ${input}
do: [empty]
