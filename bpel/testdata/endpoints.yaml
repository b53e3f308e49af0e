segno: 1
process: endpoints
language: xpath

namespaces:
  a: http://schemas.xmlsoap.org/ws/2003/03/addressing
  d: urn:desk
  s: http://docs.oasis-open.org/wsbpel/2.0/serviceref
  xsd: http://www.w3.org/2001/XMLSchema

imports:
  - desk.wsdl

# Who takes part.
services:
  front: d:Front

partners:
  desk:
    portType: d:Desk
    soap: http://desk.example.com/soap
    allow: [http://branch.example.com/soap, http://bare.example.com/soap]

types:
  deskEndpoint: {endpoint: desk}
  case: {message: d:text}
  said: xsd:string

do:
  - receive: run
    createInstance: true
    into: case
  - assign:
      $deskEndpoint:
        $xml: <s:service-ref><EndpointReference xmlns="http://www.w3.org/2005/08/addressing"><Address>http://branch.example.com/soap?desk=2</Address></EndpointReference></s:service-ref>
      $said: ${$deskEndpoint}
  - invoke: desk.note
    with:
      text: ${$said}
  - scope:
    types:
      deskEndpoint: {endpoint: desk}
    do:
      - assign:
          $said: ${$deskEndpoint}
      - invoke: desk.note
        with:
          text: ${$said}
  - assign:
      $said: ${serviceEndpoint('front')}
  - assign:
      $said: ${substring-after($said, '/soap/')}
  - invoke: desk.note
    with:
      text: ${$said}
  - assign:
      $deskEndpoint:
        $xml: <a:ReplyTo><a:Address>http://bare.example.com/soap</a:Address></a:ReplyTo>
      $said: ${$deskEndpoint}
  - invoke: desk.note
    with:
      text: ${$said}
