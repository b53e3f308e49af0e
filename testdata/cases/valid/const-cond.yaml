# Unusual but valid: const cond.
segno: 1
process: const-cond
do: [{while: "1", do: [empty]}]
