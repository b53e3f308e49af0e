# A forEach that needs only some of its iterations stops the rest, and undoes them.
process:
  segno: 1
  process: complete-after
  partners: {p: }
  output: ${quotes}
  do:
    - forEach: vendor
      in: [a, b, c]
      parallel: true
      completeAfter: ${input}
      successfulOnly: true
      collect: ${vendor}
      into: quotes
      faultHandlers: [{catch: closed, keep: true, do: []}]
      do:
        - {invoke: p.hold, with: "${vendor}", compensationHandler: [{invoke: p.free, with: "${request}"}]}
tests:
  - name: the two quickest, in item order
    input: 2
    partners: {p.hold: [{reply: 1, takes: 2s}, {reply: 1, takes: 9s}, {reply: 1, takes: 1s}]}
    steps: [advance: 1m]
    expect: {output: [a, c], elapsed: 9s, calls: [p.hold, p.hold, p.hold, {to: p.free, with: b}]}
  - name: too many fail
    input: 2
    partners: {p.hold: [fault: closed, fault: closed, {reply: 1, takes: 1s}]}
    steps: [advance: 1m]
    expect: {fault: completionConditionFailure, calls: [p.hold, p.hold, p.hold, {to: p.free, with: c}]}
  - {name: more than there are, input: 4, expect: {fault: invalidBranchCondition, calls: []}}
  - {name: none, input: 0, expect: {output: [], calls: []}}
  - {name: not a count, input: 1.5, expect: {fault: invalidExpressionValue}}
