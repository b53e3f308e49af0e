# Unusual but valid: unicode.
segno: 1
process: unicode
variables: {größe: 1}
do: [log: "${größe}"]
