segno: 1
process: faults
language: xpath

namespaces:
  d: urn:desk
  o: urn:other
  xsd: http://www.w3.org/2001/XMLSchema

imports:
  - desk.wsdl

services:
  front: d:Front

partners:
  desk:
    portType: d:Desk
    soap: http://desk.example.com/soap

types:
  case: {message: d:text}
  said: xsd:string
  message: {message: d:delay}
  delay: {element: d:delay}
  problem: {element: d:problem}
  digit: d:digit

variables:
  said: nothing
  delay: snow
  problem: fire

faultHandlers:
  - catchAll:
      - invoke: desk.note
        with:
          text: ${$said}
      - rethrow

do:
  - receive: run
    createInstance: true
    into: case
  - scope:
    faultHandlers:
      - catch: d:late
        type: {message: d:delay}
        into: f
        do:
          - assign:
              $said: late message
      - catch: d:late
        type: {element: d:delay}
        into: f
        do:
          - assign:
              $said: late delay
      - catch: d:late
        type: {element: d:problem}
        into: f
        do:
          - assign:
              $said: late problem
      - catch: d:late
        do:
          - assign:
              $said: late
      - type: {element: d:problem}
        into: f
        catchAll:
          - assign:
              $said: any problem
    do:
      - switch:
          - when: false()
            do:
              - empty
          - when: $case.text = 'message'
            do:
              - assign:
                  $message.why: ${$delay}
              - throw: d:late
                with: ${$message}
          - when: $case.text = 'delay'
            do:
              - throw: d:late
                with: ${$delay}
          - when: $case.text = 'problem'
            do:
              - throw: d:late
                with: ${$problem}
          - when: $case.text = 'bare'
            do:
              - throw: d:late
          - when: $case.text = 'other'
            do:
              - throw: o:late
                with: ${$delay}
          - when: $case.text = 'sheet'
            do:
              - assign:
                  - $said: changed
                  - $said: "${throw('xsltStylesheetNotFound', 'the stylesheet \"missing.xsl\" cannot be used: no such file or directory: b:doXslTransform(\"missing.xsl\", $delay)')}"
          - when: $case.text = 'broken sheet'
            do:
              - assign:
                  $said: "${throw('subLanguageExecutionFault', 'the stylesheet \"broken.xsl\" cannot be used: xsltproc: XPath error : Invalid expression compilation error: file broken.xsl line 2 element value-of xsl:value-of : could not compile select expression \"1 +\"')}"
          - when: $case.text = 'mismatch'
            do:
              - assign:
                  $message: ${throw('mismatchedAssignmentFailure', 'the message {urn:desk}text cannot be copied to a variable of the message type {urn:desk}delay')}
          - when: $case.text = 'target'
            do:
              - assign:
                  $input: ${throw('selectionFailure', '$digit + 1 selects no part of a variable to copy to')}
          - when: $case.text = 'validated'
            do:
              - validated: true
                assign:
                  $digit: 10
          - when: $case.text = 'until'
            do:
              - repeatUntil: "throw('subLanguageExecutionFault', 'XPath: \"==\" is written \"=\": $said ==')"
                do:
                  - assign:
                      $said: one round
          - when: $case.text = 'link'
            do:
              - links: [l]
                flow:
                  - sources:
                      l: throw('subLanguageExecutionFault', 'the function d:vendor(), of the namespace "urn:desk", is not supported')
                    sequence:
                      - assign:
                          $said: source
                  - exit:
                    targets: l
          - when: $case.text = 'duration'
            do:
              - wait: ${throw('invalidExpressionValue', '"5s" is not a duration, such as PT30S')}
          - when: $case.text = 'past'
            do:
              - wait: PT0S
              - wait:
                  until: 2001-01-01+02:00
              - wait:
                  until: ${'-0044-03-15T24:00:00'}
          - when: $case.text = 'counter'
            do:
              - forEach: i
                from: ${-1}
                to: 1
                do:
                  - empty
          - when: $case.text = 'exit'
            do:
              - scope:
                exitOnStandardFault: true
                do:
                  - assign:
                      $said: ${$digit}
          - when: $case.text = 'property'
            do:
              - scope:
                types:
                  order: {element: d:order}
                variables:
                  order:
                    $xml: <d:order/>
                do:
                  - switch:
                      - when: single($order/self::d:order/@id) = 1
                        do:
                          - exit
          - when: $case.text = 'order'
            do:
              - scope:
                types:
                  first: xsd:int
                  second: xsd:int
                variables:
                  first: "${throw('scopeInitializationFailure', 'the variable \"second\" has no value yet, as initial values are given in the order of the file: $second')}"
                  second: 2
                do:
                  - exit
          - when: $case.text = 'namesake'
            do:
              - scope:
                exitOnStandardFault: true
                do:
                  - throw: missingReplyFault
          - when: throw('subLanguageExecutionFault', '<condition> is empty')
            do:
              - empty
          - otherwise:
              - exit
  - invoke: desk.note
    with:
      text: ${$said}
