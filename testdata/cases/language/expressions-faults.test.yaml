# Expressions that raise a fault.
process:
  segno: 1
  process: faults
  variables:
    x: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
  do:
    - switch:
        - {when: input == 1, do: [log: "${1 % x.z}"]}
        - {when: input == 2, do: [log: "${x.s == 1}"]}
        - {when: input == 3, do: [log: "${x.s != 1}"]}
        - {when: input == 4, do: [log: "${x.s < 1}"]}
        - {when: input == 5, do: [log: "${x.s + 1}"]}
        - {when: input == 6, do: [log: "${x.l[3]}"]}
        - {when: input == 7, do: [log: "${x.n.y}"]}
        - {when: input == 8, do: [log: "${map([{a: 1}, {}], .a)}"]}
        - {when: input == 9, do: [log: '${number(x.s + "x")}']}
        - {when: input == 10, do: [log: '${xpath(x.doc, "b")}']}
        - {when: input == 11, do: [log: '${xpath(x.doc, "zz")}']}
        - {when: input == 12, do: [log: '${xpath(x.doc, ".")}']}
        - {when: input == 13, do: [log: '${xpath(x.doc, "number(zz)")}']}
tests:
  - {name: "1 % x.z", input: 1, expect: {fault: subLanguageExecutionFault}}
  - {name: "x.s == 1", input: 2, expect: {fault: subLanguageExecutionFault}}
  - {name: "x.s != 1", input: 3, expect: {fault: subLanguageExecutionFault}}
  - {name: "x.s < 1", input: 4, expect: {fault: subLanguageExecutionFault}}
  - {name: "x.s + 1", input: 5, expect: {fault: subLanguageExecutionFault}}
  - {name: "x.l[3]", input: 6, expect: {fault: selectionFailure}}
  - {name: "x.n.y", input: 7, expect: {fault: selectionFailure}}
  - {name: "map([{a: 1}, {}], .a)", input: 8, expect: {fault: selectionFailure}}
  - {name: 'number(x.s + "x")', input: 9, expect: {fault: subLanguageExecutionFault}}
  - {name: 'xpath(x.doc, "b")', input: 10, expect: {fault: selectionFailure}}
  - {name: 'xpath(x.doc, "zz")', input: 11, expect: {fault: selectionFailure}}
  - {name: 'xpath(x.doc, ".")', input: 12, expect: {fault: selectionFailure}}
  - {name: 'xpath(x.doc, "number(zz)")', input: 13, expect: {fault: subLanguageExecutionFault}}
