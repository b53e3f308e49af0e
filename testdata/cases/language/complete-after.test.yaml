# The loop ends after enough iterations and stops the rest.
process:
  segno: 1
  process: complete-after
  partners: {p: }
  output: ${r}
  do:
    - forEach: i
      in: ${input}
      parallel: true
      completeAfter: 2
      successfulOnly: true
      collect: ${i}
      into: r
      faultHandlers: [catchAll: [empty]]
      do:
        - {scope: , terminationHandler: [{invoke: p.th, with: "${i}"}], do: [wait: "${i}s"]}
        - switch: [{when: i == 2, do: [throw: x]}]
tests:
  - {name: enough, input: [3, 9, 2, 1], steps: [advance: 1m], expect: {output: [3, 1], elapsed: 3s, calls: [{to: p.th, with: 9}]}}
  - {name: too few succeed, input: [2, 1], steps: [advance: 1m], expect: {fault: completionConditionFailure}}
  - {name: too few items, input: [1], steps: [advance: 1m], expect: {fault: invalidBranchCondition}}
