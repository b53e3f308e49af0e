# Unusual but valid: assign counter.
segno: 1
process: assign-counter
do: [{forEach: i, from: 1, to: 2, do: [assign: {i: 5}]}]
