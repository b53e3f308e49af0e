# A rethrow belongs to the fault handler that it is written in, whichever handler has it run.
process:
  segno: 1
  process: rethrow-in-an-undo
  variables: {seen: null}
  output: ${seen}
  do:
    - scope:
      do:
        - scope:
          do:
            - scope:
              do: [{throw: written, with: 1}]
              faultHandlers:
                - catchAll:
                    - scope:
                      do:
                        - {scope: , do: [empty], compensationHandler: [rethrow]}
                        - switch: [{when: input == "inside", do: [throw: inner]}]
                      faultHandlers: [catchAll: [compensate]]
            - throw: later
          faultHandlers: [{catch: later, do: [compensate]}]
      faultHandlers: [{catch: written, do: [assign: {seen: "${[fault.name, fault.data]}"}], keep: true}]
tests:
  - {name: while that handler runs, input: inside, expect: {output: [written, 1]}}
  - {name: after that handler has ended, input: after, expect: {output: [written, 1]}}
