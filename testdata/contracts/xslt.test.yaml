process:
  segno: 1
  process: scaling
  language: xpath
  variables:
    result: ${xslt($input, 'scale.xsl', 'by', $input/@by, 'label', concat('"', "'"))}
  output: ${xslt($result, 'scale.xsl', 'by', 10, 'label', $result/@label)}
  do: [empty]
tests:
  - name: twice
    input: {$xml: '<n by="2">3</n>'}
    steps:
      - expect: {output: {$xml: '<scaled label="&quot;&apos;">60</scaled>'}}
  - name: the stylesheet gives up
    input: {$xml: '<n by="2">-3</n>'}
    steps:
      - expect: {fault: subLanguageExecutionFault}
