segno: 1
process: timers
language: xpath

namespaces:
  d: urn:desk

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

do:
  - receive: run
    createInstance: true
    into: case
  - scope:
    types:
      period: {element: d:delay}
    variables:
      period:
        $xml: <d:delay id="2H"/>
      transformed: ${string(xslt($period, 'label.xsl', 'before', 'P1DT'))}
      transformed2: ${string(xslt($period, 'label.xsl', 'before', 'PT'))}
    eventHandlers:
      - onAlarm:
          for: ${$transformed}
          repeatEvery: ${$transformed2}
        do:
          - invoke: desk.note
            with: ${$case}
    do:
      - wait: PT31H
