process:
  segno: 1
  process: source
  do:
    - log: ${xslt(input.source, "scale.xsl", input.params)}
tests:
  - name: a source that is not XML
    input: {source: <n>1</n>, params: {}}
    steps:
      - expect: {fault: xsltInvalidSource}
  - name: a parameter that is a list
    input: {source: {$xml: <n>1</n>}, params: {by: [1]}}
    steps:
      - expect: {fault: subLanguageExecutionFault}
