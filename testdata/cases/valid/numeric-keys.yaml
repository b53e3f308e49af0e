# Unusual but valid: numeric keys.
segno: 1
process: numeric-keys
do: [log: {1: a, true: b, null: c}]
