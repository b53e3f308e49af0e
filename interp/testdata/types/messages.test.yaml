process:
  segno: 1
  process: messages
  language: xpath
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
  imports: shop.wsdl
  services: {front: s:desk}
  partners: {back: {portType: s:desk}}
  operations:
    place: {when: "not($message.order/@spam)"}
  correlationSets:
    byOrder: {place: $message.order/@id, place.fault: $message.reason, front.ship: $message.n.boxes}
  types:
    order: {element: s:order}
    placed: {message: s:placed}
    nothing: {message: s:nothing}
  output: ["${$input}", "${$shipment}"]
  do:
    - {receive: place, createInstance: true, into: order, correlate: byOrder}
    - switch:
        - when: $order/@refuse
          do: [{reply: place, fault: s:refused, with: {reason: "${$order/@refuse}"}, correlate: byOrder}, exit]
        - when: $order/@early
          do: [{reply: place, with: "${$placed}"}]
        - when: $order/@bare
          do: [reply: place]
    - {invoke: back.ping, with: "${$nothing}"}
    - {invoke: back.place, with: {order: {$xml: '<any n="${$order/@id}"/>'}}, into: placed}
    - {reply: place, with: "${$placed.ticket + 1}"}
    - {receive: front.ship, into: shipment, correlate: byOrder}
tests:
  - name: messages are maps of parts, however they are written
    partners: {back.place: [reply: {ticket: 41}]}
    steps:
      - {send: place, with: {$xml: '<s:rush id="3"/>'}}
      - {send: front.ship, with: {ship-to: "<ship-to><town>Ely</town></ship-to>", n.boxes: " 03"}}
    expect:
      calls: [{to: back.ping, with: {}}, {to: back.place, with: {$xml: '<s:order n="3"/>'}}]
      replies: [{to: place, with: 42}]
      output:
        - order: {$xml: '<s:rush id="3"/>'}
        - {ship-to: {$xml: <ship-to><town>Ely</town></ship-to>}, n.boxes: 3}
  - name: what does not fit is refused
    steps:
      - {send: place, with: {$xml: '<s:ticket id="3"/>'}}
      - {send: place, with: {order: '<s:order xmlns:s="urn:shop" id="3"/>', tip: 1}}
      - {send: front.ship, with: {n.boxes: 3}}
      - {send: front.ship, with: 3}
      - {send: place, with: {$xml: '<s:order id="3" spam="yes"/>'}}
    expect:
      instances: []
      unconsumed:
        - {to: place, fault: invalidMessage}
        - {to: place, fault: invalidMessage}
        - {to: front.ship, fault: invalidMessage}
        - {to: front.ship, fault: invalidMessage}
        - {to: place, fate: ignored}
  - name: so is an answer
    partners: {back.place: [reply: {$xml: <s:reason/>}]}
    steps: [{send: place, with: {$xml: '<s:order id="3"/>'}}]
    expect: {fault: {name: invalidMessage, data: {$xml: <s:reason/>}}}
  - name: a declared fault has its message and a key of its own
    steps: [{send: place, with: {$xml: '<s:order id="3" refuse="3"/>'}}]
    expect: {replies: [{to: place, fault: s:refused, with: {$xml: <s:reason>3</s:reason>}}]}
  - name: which must be the instance's
    steps: [{send: place, with: {$xml: '<s:order id="3" refuse="4"/>'}}]
    expect: {fault: correlationViolation}
  - name: a message with no value is not sent
    steps: [{send: place, with: {$xml: '<s:order id="3" early=""/>'}}]
    expect: {fault: uninitializedVariable}
  - name: nor is one that lacks a part
    steps: [{send: place, with: {$xml: '<s:order id="3" bare=""/>'}}]
    expect: {fault: uninitializedVariable}
