# Refused: xpath variable.
segno: 1
process: xpath-variable
do:
  - log: ${xpath(input, "a[@n=$nope]")}   # error: nope
