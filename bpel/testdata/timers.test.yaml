process: timers.yaml
tests:
  - name: a stylesheet gives an alarm's delay and its period
    steps: [{send: run, with: {text: due}}, advance: 32h]
    expect: {status: completed, calls: [desk.note, desk.note, desk.note]}
