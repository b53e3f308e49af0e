# Unusual but valid: scopes in cases.
segno: 1
process: scopes-in-cases
do: [{scope: a, do: [{scope: x, do: [empty]}]}, {scope: b, do: [{scope: x, do: [empty]}]}]
