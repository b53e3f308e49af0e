segno: 1 # error: this is a process
process: p
do: [empty]
