# With undo: standard, each of the undos that Segno would keep is dropped, as WS-BPEL drops it.
process:
  segno: 1
  process: standard-undo
  undo: standard
  partners: {p: }
  correlationSets:
    byOrder: {p.open: message, p.charge.response: message}
  do:
    - {invoke: p.open, with: 1, correlate: byOrder, compensationHandler: [invoke: p.close]}
    - switch:
        - when: input == "failing"
          do:
            - {invoke: p.book, compensationHandler: [invoke: p.cancel]}
        - when: input == "in flight"
          do:
            - flow:
                - {invoke: p.book, compensationHandler: [invoke: p.cancel]}
                - sequence: [wait: 1s, throw: stop]
        - when: input == "broken key"
          do:
            - {invoke: p.charge, correlateResponse: byOrder, compensationHandler: [invoke: p.refund]}
        - when: input == "mishap"
          do:
            - scope: inner
              faultHandlers: [catchAll: [invoke: p.alert, compensate]]
              do: [{invoke: p.book, compensationHandler: [invoke: p.cancel]}, throw: first]
        - when: input == "fallback"
          do:
            - scope: fallback
              faultHandlers: [catchAll: [{invoke: p.book, compensationHandler: [invoke: p.cancel]}]]
              do: [throw: first]
        - when: input == "stopped"
          do:
            - scope: slow
              faultHandlers:
                - catchAll:
                    - flow:
                        - compensate
                        - sequence: [wait: 1s, throw: stop]
              do:
                - {invoke: p.book, compensationHandler: [wait: 1h, invoke: p.cancel]}
                - throw: first
    - throw: stop
tests:
  - name: a failed undo goes outward, and the earlier ones do not run
    input: failing
    partners: {p.cancel: [fault: unavailable]}
    expect: {status: faulted, fault: unavailable, calls: [p.open, p.book, p.cancel]}
  - name: a call in flight is abandoned
    input: in flight
    partners: {p.book: [{reply: ok, takes: 1m}]}
    steps: [advance: 1h]
    expect: {fault: stop, elapsed: 1s, calls: [p.open, p.book, p.close]}
  - name: a call whose answer breaks a correlation is not undone
    input: broken key
    partners: {p.charge: [reply: 2]}
    expect: {fault: correlationViolation, calls: [p.open, p.charge, p.close]}
  - name: what a failed handler left does not pass outward
    input: mishap
    partners: {p.alert: [fault: down]}
    expect: {fault: down, calls: [p.open, p.book, p.alert, p.close]}
  - name: a fault handler's work is not undone later
    input: fallback
    expect: {fault: stop, calls: [p.open, p.book, p.close]}
  - name: a running compensation handler is stopped with its compensate
    input: stopped
    steps: [advance: 2h]
    expect: {fault: stop, elapsed: 1s, calls: [p.open, p.book, p.close]}
