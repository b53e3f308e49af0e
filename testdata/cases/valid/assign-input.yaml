# Unusual but valid: assign input.
segno: 1
process: assign-input
do: [assign: {input.a: 1}]
