segno: 1
process: leg
do: [empty]
