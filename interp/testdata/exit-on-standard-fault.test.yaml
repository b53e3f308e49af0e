process:
  segno: 1
  process: exit-on-standard-fault
  exitOnStandardFault: true
  partners: {p: }
  faultHandlers: [catchAll: [compensate, rethrow]]
  do:
    - invoke: p.book
      compensationHandler: [{invoke: p.cancel, with: "${input == 'undo' ? input.missing : 1}"}]
    - switch:
        - when: input == "inherited"
          do:
            - scope:
              terminationHandler: [invoke: p.stopped]
              do: [log: "${[][0]}"]
        - when: input == "join"
          do: [throw: joinFailure]
        - when: input == "caught"
          do:
            - scope:
              exitOnStandardFault: false
              faultHandlers: [{catch: selectionFailure, do: []}]
              do: [log: "${[][0]}"]
        - when: input == "passed on"
          do:
            - scope:
              exitOnStandardFault: false
              do: [{invoke: p.hold, compensationHandler: [invoke: p.release]}, log: "${[][0]}"]
        - otherwise: [throw: declined]
tests:
  - {name: an inner scope inherits it, input: inherited, expect: {status: exited, calls: [p.book]}}
  - {name: joinFailure is exempt, input: join, expect: {fault: joinFailure, calls: [p.book, p.cancel]}}
  - {name: so is a fault of the process's own, input: own, expect: {fault: declined, calls: [p.book, p.cancel]}}
  - {name: an inner scope can turn it off, input: caught, expect: {status: completed}}
  - {name: it holds again where the fault comes out, input: passed on, expect: {status: exited, calls: [p.book, p.hold, p.release]}}
  - {name: it holds in an undo, input: undo, expect: {status: exited, calls: [p.book]}}
