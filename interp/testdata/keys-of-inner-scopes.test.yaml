# Each iteration holds a key of its own, and its compensation handler can hold it again.
process:
  segno: 1
  process: keys-of-inner-scopes
  partners: {p: }
  output: ${quotes}
  do:
    - forEach: vendor
      in: ${input}
      parallel: true
      collect: ${price}
      into: quotes
      do:
        - scope:
          correlationSets:
            ticket: {p.ask: message, quote: message.ticket, withdrawn: message}
          compensationHandler:
            - {invoke: p.withdraw, with: "${vendor}"}
            - {receive: withdrawn, correlate: ticket}
          do:
            - {invoke: p.ask, with: "${vendor}", correlate: ticket}
            - {receive: quote, into: quote, correlate: ticket}
            - assign: {price: "${quote.price}"}
    - invoke: p.decide
  variables: {price: }
tests:
  - name: callbacks find their iterations
    input: [a, b]
    steps: [{send: quote, with: {ticket: b, price: 2}}, {send: quote, with: {ticket: a, price: 1}}]
    expect: {output: [1, 2], unconsumed: []}
  - name: undoing waits for each confirmation, even an early one
    input: [a, b]
    partners: {p.decide: [fault: none]}
    steps:
      - {send: quote, with: {ticket: b, price: 2}}
      - {send: quote, with: {ticket: a, price: 1}}
      - {send: withdrawn, with: b}
      - expect: {status: waiting}
      - {send: withdrawn, with: a}
    expect:
      fault: none
      calls: [p.ask, p.ask, p.decide, {to: p.withdraw, with: a}, {to: p.withdraw, with: b}]
      unconsumed: []
  - name: two iterations with one key
    input: [a, a]
    steps: [{send: quote, with: {ticket: a, price: 1}}]
    expect: {fault: ambiguousReceive}
