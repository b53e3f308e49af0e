# An event that fails cannot be had again, so an operator's retry runs the scope that it belongs to.
process:
  segno: 1
  process: event-in-an-undo
  partners: {p: }
  operations: {ask: {reply: true}}
  do:
    - scope: booking
      do: [empty]
      compensationHandler:
        - scope: refund
          eventHandlers:
            - {onEvent: ask, into: question, do: [{invoke: p.note, with: "${question}"}]}
          do: [invoke: p.begin, wait: 1m]
    - throw: stop
tests:
  - name: its request is left open
    steps: [{send: ask, with: 1, instance: 1}, expect: {status: suspended}, command: retry, advance: 1m]
    expect: {status: faulted, fault: stop, calls: [p.begin, p.note, p.begin], replies: [{to: ask, fault: missingReply}]}
