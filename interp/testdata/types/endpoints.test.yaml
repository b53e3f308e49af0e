process:
  segno: 1
  process: endpoints
  language: xpath
  namespaces:
    s: urn:shop
    sref: http://docs.oasis-open.org/wsbpel/2.0/serviceref
    wsa: http://www.w3.org/2005/08/addressing
  imports: shop.wsdl
  services: {front: s:desk}
  partners:
    front: {portType: s:desk, soap: }
    back: {portType: s:desk, soap: "http://back.example/desk"}
  types:
    caller: {endpoint: front}
    back: {endpoint: back}
  output: ["${string($caller)}", "${string($back)}", "${string(serviceEndpoint('front'))}"]
  do:
    - {receive: place, createInstance: true, into: place}
    - {reply: place, with: 1}
    - assign: {$back: {$copy: "${$place.order/*}", ignoreMissingFromData: true}}
    - invoke: back.ping
    - receive: ping
tests:
  - name: a ReplyTo sets the caller's endpoint, and a service is called back at its instance
    steps:
      - send: place
        with:
          order: 1
          $replyTo: {$xml: '<sref:service-ref><wsa:EndpointReference><wsa:Address>http://caller.example/</wsa:Address></wsa:EndpointReference></sref:service-ref>'}
      - {send: ping, instance: 1}
    expect: {output: ["http://caller.example/", "http://back.example/desk", "/soap/endpoints/front?instance=1"]}
  - name: an endpoint can be assigned, and one that nothing gives cannot be read
    steps:
      - send: place
        with: {$xml: '<s:order><sref:service-ref><wsa:EndpointReference><wsa:Address>http://other.example/</wsa:Address></wsa:EndpointReference></sref:service-ref></s:order>'}
      - {send: ping, instance: 1}
    expect: {fault: uninitializedPartnerRole, calls: [back.ping]}
  - name: only WS-Addressing is understood
    steps: [{send: place, with: {$xml: <s:order><sref:service-ref><phone>1</phone></sref:service-ref></s:order>}}]
    expect: {fault: unsupportedReference, calls: []}
