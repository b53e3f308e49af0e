# XPath targets change a copy.
process:
  segno: 1
  process: xml-assign
  variables: {d: {$xml: '<a n="1"><b>x</b><c/><c/></a>'}, e: "${d}"}
  output: ["${d}", "${xpath(e, 'b')}"]
  do:
    - assign:
        xpath(d, "@n"): ${0.1 + 0.2}
        xpath(d, "b"): <&>
        xpath(d, "c[2]"): {$xml: '<c k="v"><i/></c>'}
tests:
  - {name: xml assign, expect: {output: [{$xml: '<a n="0.3"><b>&lt;&amp;&gt;</b><c/><c k="v"><i/></c></a>'}, x]}}
