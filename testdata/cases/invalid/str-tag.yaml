# Refused: str tag.
segno: 1
process: str-tag
do:
  - log: !!str 5   # error: quote
