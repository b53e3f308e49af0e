# In XPath, a forEach loops over the nodes that a path selects, however many.
process:
  segno: 1
  process: nodes
  language: xpath
  variables:
    list: [1, {a: 2}]
  do:
    - {forEach: x, in: "${$input/item}", collect: "${$x}", into: elements}
    - {forEach: x, in: "${$input/item/@n}", collect: "${$x}", into: attributes}
    - {forEach: x, in: "${$list}", collect: "${$x}", into: items}
    - {forEach: x, in: ["${$input/@id}"], collect: "${$x}", into: written}
  output: ["${$elements}", "${$attributes}", "${$items}", "${$written}"]
tests:
  - name: none
    input: {$xml: <a id="7"/>}
    expect: {output: [[], [], [1, {a: 2}], ["7"]]}
  - name: one
    input: {$xml: <a id="7"><item n="1"/></a>}
    expect: {output: [[{$xml: <item n="1"/>}], ["1"], [1, {a: 2}], ["7"]]}
  - name: many
    input: {$xml: <a id="7"><item n="1"/><item n="2"/></a>}
    expect: {output: [[{$xml: <item n="1"/>}, {$xml: <item n="2"/>}], ["1", "2"], [1, {a: 2}], ["7"]]}
