# A message with two keys is for the oldest instance that holds either.
process:
  segno: 1
  process: two-keys
  output: ${got.n}
  correlationSets:
    order: {byOrder: message, note: message.order}
    customer: {byCustomer: message, note: message.customer}
  variables: {got: }
  do:
    - pick:
        - onMessage: byOrder
          correlate: order
          do: [wait: 1h, {receive: note, correlate: order, into: got}]
        - onMessage: byCustomer
          correlate: customer
          do: [{receive: note, correlate: customer, into: got}]
      createInstance: true
tests:
  - name: the younger one waits but gets only what the older leaves
    steps:
      - {send: byOrder, with: 1}
      - {send: byCustomer, with: c}
      - {send: note, with: {order: 1, customer: c, n: first}}
      - {send: note, with: {order: 1, customer: c, n: second}}
      - expect: {instances: [{status: waiting}, {status: waiting}]}
      - advance: 1h
    expect: {instances: [{output: first}, {output: second}], unconsumed: []}
  - name: one key is enough
    steps: [{send: byCustomer, with: c}, {send: note, with: {customer: c, n: only}}]
    expect: {output: only}
