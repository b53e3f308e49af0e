# Refused: xml prefix.
segno: 1
process: xml-prefix
do:
  - log: {$xml: "<zz:a/>"}   # error: zz
