# Refused: block scalar line.
segno: 1
process: block-scalar-line
do:
  - log: |
      one
      two ${nope}   # error: nope
