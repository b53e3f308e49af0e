process:
  segno: 1
  process: nodes
  language: xpath
  imports: []
  variables:
    doc: {$xml: '<d><a k="&lt;1">x</a><a k="2"> </a></d>'}
  output:
    - ${xslt($doc/a[position() <= $input], 'nodes.xsl', 'nodes', $doc/a)}
    - ${xslt($doc, 'nodes.xsl', 'nodes', $doc/a[1])}
    - ${xslt($doc, 'nodes.xsl', 'nodes', $doc/a[1]/@k)}
    - ${xslt($doc, 'nodes.xsl', 'nodes', $doc/z)}
  do: []
tests:
  - {name: with imports a parameter may be a node-set, input: 1, expect: {output: ["2: :<1", "1:x:<1", "1:<1:", "0::"]}}
  - {name: the source is not two elements, input: 2, expect: {fault: xsltInvalidSource}}
  - {name: nor none, input: 0, expect: {fault: xsltInvalidSource}}
