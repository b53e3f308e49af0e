segno: 1
process: conversation
language: xpath
sharedKeys: true

namespaces:
  d: urn:desk
  xsd: http://www.w3.org/2001/XMLSchema

imports:
  - desk.wsdl

services:
  front: d:Front
  back_office: d:Back

partners:
  desk:
    portType: d:Desk
    soap: http://desk.example.com/soap

operations:
  query: {hold: 25s}

types:
  id: xsd:long
  said: xsd:string
  case: {message: d:text}
  pair: {message: d:pair}

correlationSets:
  instanceSet:
    query: decimal($message.id)
    query.fault: decimal($message.id)
    front.open: decimal($message.id)
    back_office.open: decimal($message.id)
    desk.file: decimal($message.id)
    desk.file.response: decimal($message.id)

eventHandlers:
  - onEvent: query
    into: queryRequest
    correlate: instanceSet
    messageExchange: own
    name: answer
    types:
      asked: xsd:long
    variables:
      asked: ${$queryRequest.id}
    messageExchanges: [own]
    do:
      - reply: query
        fault: d:closed
        with:
          id: ${$asked}
          the.text: ${$said}
        correlate: {instanceSet: match}
        messageExchange: own

do:
  - suppressJoinFailure: true
    links: [is.urgent, both]
    flow:
      # This extension is left out:
      # <d:audit name="audit"/>
      - sequence: []
        name: audit
      - sources:
          is.urgent: $said = 'urgent'
        sequence:
          - receive: front.open
            name: first
            createInstance: true
            into: openRequest
            correlate: instanceSet
          - assign:
              $id: ${$openRequest.id}
              $said: ${$openRequest.the.text}
      - receive: back_office.open
        createInstance: true
        into: pair
        correlate: instanceSet
        sources: both
      - scope: file
        targets: [is.urgent, both]
        joinCondition: $is.urgent and $both
        faultHandlers:
          - catch: correlationViolation
            do:
              - assign:
                  $said: misfiled
        do:
          - invoke: desk.file
            with: ${$pair}
            into: fileResponse
            correlate: {instanceSet: match}
            correlateResponse: {instanceSet: match}
          - assign:
              $said: ${$fileResponse.the.text}
  - invoke: desk.note
    with:
      text: ${$said}
  - receive: run
    into: case
    correlate: instance
