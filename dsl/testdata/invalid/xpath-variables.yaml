segno: 1
process: xpath-variables
language: xpath
variables:
  line-count: 0
  a.b: 1   # error: letters, digits
do:
  - log: ${$fault}   # error: fault handler
  - log: ${$input/po:line}   # error: prefix
  - assign: {line-count: $line-count + 1}   # error: ${$line-count + 1}
