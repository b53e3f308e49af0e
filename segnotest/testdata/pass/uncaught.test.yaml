process:
  segno: 1
  process: label
  partners: {p: }
  do:
    - {invoke: p.hold, compensationHandler: [log: "${price}"]}
    - {invoke: p.quote, into: price, faultHandlers: [{catch: closed, do: []}]}
    - {scope: try, faultHandlers: [catchAll: []], do: [log: "${price.missing}"]}
    - log: ${price}
tests:
  - name: one that is caught is not listed
    expect: {status: completed, uncaught: []}
  - name: nor is a partner's
    partners: {p.hold: [fault: full]}
    expect: {status: faulted, uncaught: []}
  - name: one that suspends the instance is
    partners: {p.quote: [fault: unavailable]}
    steps: [expect: {status: suspended, uncaught: [uninitializedVariable]}, command: skip]
    expect: {status: faulted, fault: unavailable, uncaught: [uninitializedVariable]}
  - name: and so is one that ends it
    partners: {p.quote: [fault: closed]}
    steps: [command: skip]
    expect: {status: faulted, uncaught: [uninitializedVariable, uninitializedVariable]}
  - name: a call that the process lacks has never succeeded
    always: succeeded("p.refund") == 0
