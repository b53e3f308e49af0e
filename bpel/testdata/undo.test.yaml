process: undo.yaml
tests:
  - name: iterations are undone by the name of their scope
    partners: &desk {desk.ask: [reply: {text: as it was}]}
    steps: [{send: run, with: {text: loop}}]
    expect:
      calls: [desk.ask, {to: desk.note, with: {text: "20"}}, {to: desk.note, with: {text: "10"}}]
  - name: an invoke's handler sees the variables as they are now
    partners: *desk
    steps: [{send: run, with: {text: call}}]
    expect:
      calls: [desk.ask, {to: desk.note, with: {text: as it is now}}]
  - name: a handler need not compensate
    partners: *desk
    steps: [{send: run, with: {text: other}}]
    expect: {status: completed, calls: [desk.ask]}
