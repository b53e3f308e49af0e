# A list of XML fills a hole as nodes, keeping its namespaces.
process:
  segno: 1
  process: xml-holes
  output: {$xml: '<r xmlns="urn:r" q="${xpath(input, "@q")}">${xpathAll(input, "*")}</r>'}
  do: [empty]
tests:
  - {name: xml holes, input: {$xml: '<a q="&quot;&#10;" xmlns:z="urn:z"><b/><z:c/></a>'}, expect: {output: {$xml: '<r xmlns="urn:r" q="&quot;&#10;"><b xmlns=""/><c xmlns="urn:z"/></r>'}}}
