process:
  segno: 1
  process: atomic
  partners: {p: }
  variables: {n: 0}
  correlationSets: {ticket: {p.open: message, close: message}}
  output: ${n}
  do:
    - {receive: go, createInstance: true, into: how}
    - scope: outer
      atomic: true
      faultHandlers: [{catchAll: [compensate, {reply: go, with: "aborted at ${n}"}]}]
      do:
        - assign: {n: 1}
        - {send: p.open, with: 7, correlate: {ticket: initiate}}
        - {scope: , compensationHandler: [send: p.undo], do: [{milestone: opened, with: "${n}"}]}
        - scope: inner
          atomic: true
          faultHandlers: [catchAll: []]
          do: [assign: {n: 2}, send: p.inner, switch: [{when: how == "inner", do: [throw: no]}]]
        - {reply: go, with: "done at ${n}"}
        - switch: [{when: how == "outer", do: [throw: no]}, {when: how == "exit", do: [exit]}]
    - wait: 1h
tests:
  - name: all of it
    steps: [{send: go, with: commit}]
    expect: {calls: [p.open, p.inner], replies: [{to: go, with: done at 2}], milestones: [{name: opened, with: 1}]}
  - name: the inner scope aborts alone
    steps: [{send: go, with: inner}]
    expect: {calls: [p.open], replies: [{to: go, with: done at 1}]}
  - name: none of it, with nothing to compensate and the request open again
    steps: [{send: go, with: outer}]
    expect: {calls: [], replies: [{to: go, with: aborted at 0}], milestones: []}
  - name: exit aborts
    steps: [{send: go, with: exit}]
    expect: {calls: [], replies: [{to: go, fault: exited}]}
  - name: a key is taken only by a commit, and one that is taken aborts
    steps: [{send: go, with: outer}, {send: go, with: commit}, {send: go, with: commit}]
    expect:
      calls: [p.open, p.inner]
      replies: [{to: go, with: aborted at 0}, {to: go, with: done at 2}, {to: go, with: aborted at 0}]
