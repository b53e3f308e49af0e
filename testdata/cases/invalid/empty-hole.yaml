# Refused: empty hole.
segno: 1
process: empty-hole
do:
  - log: a ${}   # error: empty
