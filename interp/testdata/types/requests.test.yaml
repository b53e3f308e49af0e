process:
  segno: 1
  process: requests
  language: xpath
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
  imports: shop.wsdl
  services: {front: s:desk, other: s:desk}
  types: {count: xsd:int}
  do:
    - createInstance: true
      pick:
        - {onMessage: front.place, do: []}
        - {onMessage: ping, do: [{reply: other.place, with: 1}]}
        - {onMessage: ship, into: count, do: []}
tests:
  - name: a request is one by its port type
    steps: [{send: front.place, with: 1}]
    expect: {replies: [{to: front.place, fault: missingReply}]}
  - name: a reply needs no receive until it runs
    steps: [send: ping]
    expect: {fault: missingRequest}
  - name: a message of several parts goes into no simple variable
    steps: [{send: ship, with: {ship-to: "", n.boxes: 1}}]
    expect: {fault: mismatchedAssignmentFailure}
