# Two requests stay apart by their exchanges.
process:
  segno: 1
  process: exchanges
  do:
    - scope:
      messageExchanges: [a, b]
      do:
        - {receive: q, messageExchange: a, into: x}
        - {receive: q, messageExchange: b, into: y}
        - {reply: q, messageExchange: b, with: "${y}"}
        - {reply: q, messageExchange: a, with: "${x}"}
tests:
  - {name: exchanges, steps: [{send: q, instance: 1, with: 1}, {send: q, instance: 1, with: 2}], expect: {replies: [{to: q, with: 2}, {to: q, with: 1}]}}
