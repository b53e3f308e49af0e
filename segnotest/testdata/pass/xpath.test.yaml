process:
  segno: 1
  process: doubler
  language: xpath
  partners: {p: }
  output: ${$answer}
  do:
    - {invoke: p.double, with: "${$input}", into: answer}
tests:
  - name: data is in expr
    input: ${len([1, 2, 3])}
    partners: {p.double: [reply: "${message * 2}"]}
    expect: {output: "${2 ** 2 + 2}"}
    always: status == "completed" && fault == null && output == 6
  - name: or in XPath if it can be nothing else
    input: ${string-length('abc')}
    partners: {p.double: [reply: "${$message * 2}"]}
    expect: {output: "${12 div 2}"}
    always: $status = 'completed' and $output = 6 and succeeded('p.double') = 1 and not($fault)
