# A compensation handler must itself answer a request on the exchange of a scope that has ended.
process:
  segno: 1
  process: request-in-an-undo
  operations: {confirm: {reply: true}}
  do:
    - scope: booking
      messageExchanges: [desk]
      do: [empty]
      compensationHandler:
        - {receive: confirm, into: polite, messageExchange: desk}
        - switch: [{when: polite, do: [{reply: confirm, with: undone, messageExchange: desk}]}]
    - throw: stop
tests:
  - name: answered
    steps: [{send: confirm, with: true, instance: 1}]
    expect: {status: faulted, fault: stop, replies: [{to: confirm, with: undone}]}
  - name: left open
    steps: [{send: confirm, with: false, instance: 1}]
    expect: {status: suspended, replies: [{to: confirm, fault: missingReply}]}
