# Unusual but valid: zero div.
segno: 1
process: zero-div
do: [log: "${1 / 0}", log: "${'a' + 1}", log: "${1 % 0}"]
