segno: 1
process: skeleton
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
  - opaque: an activity
    name: think
    description: Work out the price.
  - while: opaque()
    do:
      - opaque: invoke partnerLink=desk operation=##opaque
  - assign:
      $case.text: ${opaque()}
  - invoke: desk.note
    with: ${opaque()}
