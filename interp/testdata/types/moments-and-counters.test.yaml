process:
  segno: 1
  process: moments-and-counters
  language: xpath
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
  imports: shop.wsdl
  variables:
    doc: {$xml: '<d><n> 03 </n><n>4</n><for> P0Y0M1DT0H0M1.5S </for></d>'}
    out: 0
  output: ${$out}
  do:
    - switch:
        - when: $input = 1
          do:
            - wait: "${$doc/for}"
        - when: $input = 2
          do:
            - wait: "${'PT.50000000000001S'}"
        - when: $input = 3
          do:
            - wait: "${'-P1M'}"
        - when: $input = 4
          do:
            - wait: "${'0'}"
        - when: $input = 5
          do:
            - wait: "${'90s'}"
        - when: $input = 6
          do:
            - wait: "${'P'}"
        - when: $input = 7
          do:
            - wait: "${0 div 0}"
        - when: $input = 8
          do:
            - wait: "${$doc/z}"
        - when: $input = 9
          do:
            - wait: {until: "${' 2030-01-03+02:00 '}"}
        - when: $input = 10
          do:
            - wait: {until: "${'2030-01-01T24:00:00'}"}
        - when: $input = 11
          do:
            - wait: {until: "${'2030-01-01T00:00:01.25-01:00'}"}
        - when: $input = 12
          do:
            - wait: {until: "${'-0044-03-15'}"}
        - when: $input = 13
          do:
            - wait: {until: "${'12030-01-01T00:00:00Z'}"}
        - when: $input = 14
          do:
            - wait: {until: "${'2030-01-02T09:30'}"}
        - when: $input = 15
          do:
            - wait: {until: "${'2030-02-30'}"}
        - when: $input = 16
          do:
            - {forEach: i, from: 1, to: "${$doc/n[1]}", do: [assign: {$out: "${$i}"}]}
        - when: $input = 17
          do:
            - {forEach: i, from: 1, to: "${$doc/n}", do: [assign: {$out: "${$i}"}]}
        - when: $input = 18
          do:
            - {forEach: i, from: 1, to: "${number($doc/z)}", do: [assign: {$out: "${$i}"}]}
        - when: $input = 19
          do:
            - {forEach: i, from: 1, to: "${3 div 2}", do: [assign: {$out: "${$i}"}]}
        - when: $input = 20
          do:
            - {forEach: i, from: 1, to: "${-1}", do: [assign: {$out: "${$i}"}]}
tests:
  - name: a duration has white space and fractions
    input: 1
    steps: [advance: 400d]
    expect: {elapsed: 1d1.5s}
  - name: of any length
    input: 2
    steps: [advance: 400d]
    expect: {elapsed: 500ms}
  - name: a negative one is over
    input: 3
    steps: [advance: 400d]
    expect: {elapsed: 0s}
  - name: zero needs its unit
    input: 4
    expect: {fault: invalidExpressionValue}
  - name: only those of XML Schema count
    input: 5
    expect: {fault: invalidExpressionValue}
  - name: a lone P is none
    input: 6
    expect: {fault: invalidExpressionValue}
  - name: nor is NaN
    input: 7
    expect: {fault: invalidExpressionValue}
  - name: nor is no node
    input: 8
    expect: {fault: invalidExpressionValue}
  - name: a date may have a zone
    input: 9
    steps: [advance: 400d]
    expect: {elapsed: 46h}
  - name: a day may end at 24
    input: 10
    steps: [advance: 400d]
    expect: {elapsed: 24h}
  - name: a time has fractions
    input: 11
    steps: [advance: 400d]
    expect: {elapsed: 1h1.25s}
  - name: a year may be negative
    input: 12
    steps: [advance: 400d]
    expect: {elapsed: 0s}
  - name: or long
    input: 13
    expect: {status: waiting}
  - name: a time needs its seconds
    input: 14
    expect: {fault: invalidExpressionValue}
  - name: and a day that there is
    input: 15
    expect: {fault: invalidExpressionValue}
  - name: a counter is read as XPath reads a number
    input: 16
    expect: {output: 3}
  - name: two nodes are none
    input: 17
    expect: {fault: invalidExpressionValue}
  - name: nor is NaN
    input: 18
    expect: {fault: invalidExpressionValue}
  - name: nor a fraction
    input: 19
    expect: {fault: invalidExpressionValue}
  - name: nor less than zero
    input: 20
    expect: {fault: invalidExpressionValue}
