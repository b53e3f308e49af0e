# A process that faults after its fault handler has ended undoes what that handler did.
process:
  segno: 1
  process: fault-after-the-last-handler
  partners: {p: }
  output: ${input.total}
  do: [throw: soldOut]
  faultHandlers:
    - catchAll: [{invoke: p.bookOther, compensationHandler: [invoke: p.cancelOther]}]
tests:
  - name: its output fails
    input: {}
    expect: {status: faulted, fault: selectionFailure, calls: [p.bookOther, p.cancelOther]}
  - name: it completes
    input: {total: 1}
    expect: {status: completed, output: 1, calls: [p.bookOther]}
