# Refused: xpath prefix.
segno: 1
process: xpath-prefix
do:
  - log: ${xpath(input, "zz:a")}   # error: zz
