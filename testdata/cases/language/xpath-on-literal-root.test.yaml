# An element taken from a document is its own root.
process:
  segno: 1
  process: xpath-on-literal-root
  output: ${xpath(xpathNode(input, "b"), "/b/c")}
  do: [empty]
tests:
  - {name: xpath on literal root, input: {$xml: <a><b><c>1</c></b></a>}, expect: {output: "1"}}
