segno: 1
process: undo
language: xpath
undo: standard

namespaces:
  d: urn:desk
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
  request: {message: d:text}
  said: xsd:string

faultHandlers:
  - catch: d:loop
    do:
      - compensate: step2
  - catch: d:call
    do:
      - compensate: call
  - keep: true
    catchAll:
      - empty

do:
  - name: main
    sequence:
      - receive: run
        createInstance: true
        into: case
      - scope: call
        compensationHandler:
          - invoke: desk.note
            with: ${$request}
        do:
          - invoke: desk.ask
            with: ${$case}
            into: request
      - assign:
          $request.text: as it is now
      - forEach: i
        name: step2
        from: 1
        to: 5
        completeAfter: 2
        types:
          i: xsd:unsignedInt
        compensationHandler:
          - invoke: desk.note
            with:
              text: ${$i}
        do:
          - assign:
              $i: ${concat($i, 0)}
          - scope: step
            do:
              - empty
      - switch:
          - when: $case.text = 'loop'
            do:
              - throw: d:loop
          - when: $case.text = 'call'
            do:
              - throw: d:call
          - otherwise:
              - throw: d:other
