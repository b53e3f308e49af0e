# A link out of a retried scope counts only from its last attempt, and a fault never masks itself as a false join.
process:
  segno: 1
  process: links-out-of-scopes
  partners: {p: }
  do:
    - flow:
        - scope: booking
          retry: {attempts: 2}
          faultHandlers:
            - catch: soldOut
              do: [compensate]
          do:
            - {invoke: p.book, sources: [booked], compensationHandler: [invoke: p.cancel]}
            - invoke: p.pay
        - {invoke: p.confirm, targets: [booked]}
      links: [booked]
tests:
  - name: the second attempt succeeds
    partners: {p.pay: [fault: declined, reply: ok]}
    steps: [advance: 1m]
    expect: {status: completed, calls: [p.book, p.pay, p.cancel, p.book, p.pay, p.confirm]}
  - name: the fault is not handled
    partners: {p.book: [fault: broke]}
    steps: [advance: 1m]
    expect: {status: faulted, fault: broke}
  - name: the fault is handled
    partners: {p.book: [fault: soldOut]}
    steps: [advance: 1m]
    expect: {status: faulted, fault: joinFailure, calls: [p.book, p.book]}
