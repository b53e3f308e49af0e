# XML inside a map is interpolated as JSON text.
process:
  segno: 1
  process: output-xml-in-json
  output: "x${[input]}"
  do: [empty]
tests:
  - {name: output xml in json, input: {$xml: <a>1</a>}, expect: {output: 'x["<a>1</a>"]'}}
