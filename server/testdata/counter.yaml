segno: 1
process: counter
description: Answers by SOAP, with every kind of fault.
namespaces: {s: "urn:shop"}
imports: [shop.wsdl]
services: {front: s:counter}
variables: {item: null}
do:
  - pick:
      - onMessage: divide
        into: terms
        do:
          - switch:
              - when: number(terms.b) == 0
                do:
                  - reply: divide
                    fault: s:byZero
                    with: {problem: {$xml: "<s:problem><s:reason>zero</s:reason></s:problem>"}}
              - otherwise:
                  - {reply: divide, with: {result: "${number(terms.a) / number(terms.b)}"}}
      - onMessage: quote
        into: request
        do:
          - assign: {item: "${xpath(request.item, '.')}"}
          - switch:
              - when: item == "gold"
                do:
                  - reply: quote
                    fault: s:soldOut
                    with: {problem: {$xml: "<s:problem><s:reason>no gold</s:reason></s:problem>"}}
              - when: item == "parts"
                do: [{throw: s:odd, with: {a: "${request.item}", b: "<1>"}}]
              - when: item == "list"
                do: [{throw: plain, message: a list, with: [1, "<"]}]
              - when: item == "standard"
                do: [throw: selectionFailure]
              - when: item == "exit"
                do: [exit: ]
              - when: item == "slow"
                do: [wait: 1m]
          - reply: quote
            with: {price: {$xml: "<s:price><s:amount>${len(item)}.5</s:amount></s:price>"}}
    createInstance: true
