segno: 1
process: double
output: ${input * 2}
do: [empty]
