# Unusual but valid: same names.
segno: 1
process: same-names
do: [{empty: , name: a}, {empty: , name: a}]
