# Expressions over XML.
process:
  segno: 1
  process: xml
  do: [empty]
  output:
    - '${xpath(input.doc, "zz") ?? 4}'
    - '${xpath(input.doc, "sum(b)")}'
    - '${xpathAll(input.doc, "b/text()")}'
    - '${xpath(xpathNode(input.doc, "b[2]"), "name(/*)")}'
    - '${map(xpathAll(input.doc, "b"), number(xpath(#, ".")))}'
    - "t${input.doc}"
    - '${xpathNode(input.doc, "b[1]") == xpathNode(input.doc, "*[1]")}'
tests:
  - name: each gives its value
    input: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
    expect:
      output:
        - 4   # xpath(input.doc, "zz") ?? 4
        - 3   # xpath(input.doc, "sum(b)")
        - ["1", "2"]   # xpathAll(input.doc, "b/text()")
        - b   # xpath(xpathNode(input.doc, "b[2]"), "name(/*)")
        - [1, 2]   # map(xpathAll(input.doc, "b"), number(xpath(#, ".")))
        - t12   # t{input.doc}
        - true   # xpathNode(input.doc, "b[1]") == xpathNode(input.doc, "*[1]")
