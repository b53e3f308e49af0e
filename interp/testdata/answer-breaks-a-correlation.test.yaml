# Such a call took effect, so it is undone before the invoke's own fault handler runs.
process:
  segno: 1
  process: answer-breaks-a-correlation
  partners: {p: }
  correlationSets:
    byOrder: {p.open: message, p.charge.response: message}
  do:
    - {invoke: p.open, with: 1, correlate: byOrder}
    - invoke: p.charge
      correlateResponse: byOrder
      into: receipt
      compensationHandler: [{invoke: p.refund, with: "${receipt}"}]
      faultHandlers: [catchAll: [invoke: p.alert]]
    - throw: stop
tests:
  - name: undone once
    partners: {p.charge: [reply: 2]}
    expect: {status: faulted, fault: stop, calls: [p.open, p.charge, {to: p.refund, with: 2}, p.alert]}
  - name: the undo fails
    partners: {p.charge: [reply: 2], p.refund: [fault: unavailable, reply: ok]}
    steps: [expect: {status: suspended}, command: retry]
    expect: {status: faulted, fault: stop, calls: [p.open, p.charge, p.refund, p.refund, p.alert]}
  - name: a call that failed is not undone
    partners: {p.charge: [fault: declined]}
    expect: {status: faulted, fault: stop, calls: [p.open, p.charge, p.alert]}
