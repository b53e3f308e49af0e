# Refused: xpath two.
segno: 1
process: xpath-two
do:
  - log: ${xpath(input, "upper-case(a)")}   # error: upper-case
