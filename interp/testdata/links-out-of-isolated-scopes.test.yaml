# A link out of an isolated scope that does not succeed is false, though its source completed.
process:
  segno: 1
  process: links-out-of-isolated-scopes
  partners: {p: }
  suppressJoinFailure: true
  do:
    - flow:
        - scope: booking
          isolated: true
          faultHandlers:
            - catchAll: [compensate, {empty: , sources: [failed]}]
          do:
            - {invoke: p.book, sources: [booked], compensationHandler: [invoke: p.cancel]}
            - invoke: p.pay
        - {invoke: p.confirm, targets: [booked]}
        - {invoke: p.apologise, targets: [failed]}
      links: [booked, failed]
tests:
  - name: it succeeds
    expect: {status: completed, calls: [p.book, p.pay, p.confirm]}
  - name: its fault is handled
    partners: {p.pay: [fault: declined]}
    expect: {status: completed, calls: [p.book, p.pay, p.cancel, p.apologise]}
