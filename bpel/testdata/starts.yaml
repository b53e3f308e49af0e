segno: 1
process: starts
language: xpath
sharedKeys: true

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

operations:
  place: {hold: 25s}

types:
  pair: {message: d:pair}
  order: {message: d:order}
  period: {element: d:delay}
  label: xsd:string

variables:
  period:
    $xml: <d:delay id="2H"/>
  label: ${xslt($period, 'label.xsl', 'before', 'after ')}
  transformed: ${string(xslt($period, 'label.xsl', 'before', 'PT'))}

correlationSets:
  id:
    open: decimal($message.id)
    place: decimal($message.body/self::d:order/@id)

eventHandlers:
  - onAlarm: ${$transformed}
    do:
      - invoke: desk.note
        with:
          text: ${$label}

do:
  - links: [traced]
    flow:
      # This extension is left out:
      # <d:trace><sources><source linkName="traced"/></sources></d:trace>
      - sequence: []
        sources: traced
      - targets: traced
        sequence:
          - scope:
            do:
              # This extension is left out:
              # <d:trace/>
              - sequence: []
          - receive: open
            createInstance: true
            into: pair
            correlate: id
          - receive: place
            into: order
            correlate: {id: join}
          - reply: place
            with: ${$order}
