# Refused: lone tag.
segno: 1
process: lone-tag
variables: {a: true}
do:
  - while: ! a   # error: quote
    do: [empty]
