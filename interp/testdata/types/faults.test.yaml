process:
  segno: 1
  process: faults
  language: xpath
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
  imports: shop.wsdl
  partners: {back: {portType: s:desk}}
  types:
    place: {message: s:place}
    again: {message: s:again}
    ship: {message: s:ship}
  variables:
    place: {order: 1}
    again: {order: {$xml: <s:rush>2</s:rush>}}
    ship: {note: x}
    out:
  output: ${$out}
  faultHandlers:
    - {catch: s:refused, type: {message: s:refusal}, into: fault, do: [assign: {$out: [refusal, "${string($fault.reason)}"]}]}
    - {catch: bad, type: {message: s:place}, into: m, do: [assign: {$out: [place, "${string($m.order)}"]}]}
    - {type: {element: s:order}, into: e, catchAll: [assign: {$out: [order, "${local-name($e)}"]}]}
    - {type: {element: s:reason}, catchAll: [assign: {$out: reason}]}
    - {into: data, catchAll: [assign: {$out: ["${$fault.name}", "${$data}"]}]}
  do:
    - scope:
      faultHandlers:
        - catch: bad
          type: {message: s:place}
          into: copy
          do: [assign: {$copy.order: changed}, invoke: back.ping, rethrow]
      do:
        - switch:
            - {when: $input = 'message', do: [{throw: bad, with: "${$place}"}]}
            - {when: $input = 'one part', do: [{throw: bad, with: "${$again}"}]}
            - {when: $input = 'element', do: [{throw: bad, with: "${$place.order}"}]}
            - {when: $input = 'three parts', do: [{throw: bad, with: "${$ship}"}]}
            - {when: $input = 'no data', do: [throw: bad]}
            - otherwise: [{invoke: back.place, with: "${$place}"}]
tests:
  - {name: "a message matches its type, and is rethrown as it was", input: message, expect: {output: [place, "1"]}}
  - {name: one of a single part matches the element that it may stand for, input: one part, expect: {output: [order, rush]}}
  - {name: so does an element, input: element, expect: {output: [order, order]}}
  - {name: one of several parts matches no element, input: three parts, expect: {output: [bad, {note: {$xml: <s:reason>x</s:reason>}}]}}
  - {name: a fault with no data matches no type, input: no data, expect: {output: [bad, null]}}
  - name: a declared fault has its message
    input: call
    partners: {back.place: [{fault: "{urn:shop}refused", with: {$xml: <s:reason>full</s:reason>}}]}
    expect: {output: [refusal, full]}
  - name: one that is not declared has its element
    input: call
    partners: {back.place: [{fault: s:closed, with: {$xml: <s:reason/>}}]}
    expect: {output: reason}
  - name: one in an unknown namespace has its local name
    input: call
    partners: {back.place: [fault: "{urn:other}closed"]}
    expect: {output: [closed, null]}
