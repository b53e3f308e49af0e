# XML text compares with text through xpath.
process:
  segno: 1
  process: xml-key-compare
  output: ${xpath(input, "a") == "1" && number(xpath(input, "a")) == 1}
  do: [empty]
tests:
  - {name: xml key compare, input: {$xml: <r><a>1</a></r>}, expect: {output: true}}
