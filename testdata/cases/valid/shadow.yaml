# Unusual but valid: shadow.
segno: 1
process: shadow
variables: {a: 1}
do: [{scope: , variables: {a: "${a + 1}"}, do: [{forEach: a, in: [1], do: [empty]}]}]
