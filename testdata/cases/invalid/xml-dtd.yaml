# Refused: xml dtd.
segno: 1
process: xml-dtd
do:
  - log: {$xml: "<!DOCTYPE a><a/>"}   # error: DTD
