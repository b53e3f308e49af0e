# The undo of an isolated scope takes its turn, also when that is the default one.
process:
  segno: 1
  process: undo-inside-an-isolated-scope
  partners: {p: }
  do:
    - flow:
        - scope: order
          faultHandlers: [catchAll: [compensate]]
          do:
            - scope: debit
              isolated: true
              do: [{invoke: p.debit, compensationHandler: [invoke: p.credit]}]
            - wait: 10s
            - throw: stop
        - scope: audit
          isolated: true
          do: [invoke: p.open, wait: 1m, invoke: p.close]
tests:
  - name: it waits for the other isolated scope
    steps: [advance: 5m]
    expect: {status: completed, calls: [p.debit, p.open, p.close, p.credit]}
