process:
  segno: 1
  process: shared-keys
  sharedKeys: true
  operations: {ask: {hold: 10s}}
  correlationSets:
    byCustomer: {open: message.customer, pay: message.customer, ask: message}
  output: ${input.n}/${payment.n}
  do:
    - {receive: open, createInstance: true, correlate: byCustomer}
    - {receive: pay, into: payment, correlate: byCustomer}
    - {receive: ask, correlate: byCustomer}
    - {reply: ask, with: "${input.n}"}
tests:
  - name: a message goes to the oldest holder that waits for it
    steps:
      - {send: open, with: {customer: C, n: 1}}
      - {send: open, with: {customer: C, n: 2}}
      - {send: pay, with: {customer: C, n: a}}
      - {send: pay, with: {customer: C, n: b}}
      - {send: ask, with: C}
      - {send: ask, with: C}
    expect: {instances: [output: 1/a, output: 2/b], replies: [{to: ask, with: 1}, {to: ask, with: 2}], unconsumed: []}
  - name: one that none waits for goes to the first that does
    steps:
      - {send: open, with: {customer: C, n: 1}}
      - {send: pay, with: {customer: C, n: a}}
      - {send: pay, with: {customer: C, n: b}}
      - {send: open, with: {customer: C, n: 2}}
      - {send: ask, with: C}
      - {send: ask, with: C}
    expect: {instances: [output: 1/a, output: 2/b], unconsumed: []}
  - name: a request with a hold waits for its instance
    steps:
      - {send: ask, with: C}
      - advance: 9s
      - {send: open, with: {customer: C, n: 1}}
      - advance: 1h
      - {send: pay, with: {customer: C, n: a}}
    expect: {replies: [{to: ask, with: 1}]}
  - name: and is refused if none comes
    steps: [{send: ask, with: C}, expect: {replies: []}, advance: 10s]
    expect: {replies: [{to: ask, fault: noInstance}], unconsumed: [{to: ask, fate: refused}]}
