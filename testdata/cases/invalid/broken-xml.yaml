# Refused: broken xml.
segno: 1
process: broken-xml
do:
  - log: {$xml: <a><b></a>}   # error: XML
