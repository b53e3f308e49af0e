# An operator's commands, at each point of an instance's life.
process:
  segno: 1
  process: commands
  partners: {p: }
  correlationSets:
    id: {open: message, pay: message}
  faultHandlers:
    - catch: late
      do: [wait: 1d, compensate]
  do:
    - {receive: open, createInstance: true, correlate: id}
    - {invoke: p.reserve, compensationHandler: [invoke: p.release]}
    - scope: paying
      terminationHandler: [invoke: p.withdraw]
      do:
        - pick:
            - {onMessage: pay, correlate: id, do: []}
            - {onAlarm: 1h, do: [throw: late]}
    - reply: open
tests:
  - name: cancel stops, then undoes
    steps: [{send: open, with: 1}, command: cancel]
    expect: {status: cancelled, calls: [p.reserve, p.withdraw, p.release], replies: [{to: open, fault: cancelled}]}
  - name: cancel waits for a call that may need undoing
    partners: {p.reserve: [{reply: 1, takes: 1m}]}
    steps: [{send: open, with: 1}, command: cancel, expect: {status: waiting}, advance: 1m]
    expect: {status: cancelled, calls: [p.reserve, p.release]}
  - name: cancel interrupts the process's fault handler
    steps: [{send: open, with: 1}, advance: 2h, command: cancel]
    expect: {status: cancelled, elapsed: 2h, calls: [p.reserve, p.release]}
  - name: a failed undo suspends a cancellation
    partners: {p.release: [fault: unavailable, reply: ok]}
    steps: [{send: open, with: 1}, command: cancel, expect: {status: suspended}, command: retry]
    expect: {status: cancelled, calls: [p.reserve, p.withdraw, p.release, p.release]}
  - name: terminate runs nothing
    steps: [{send: open, with: 1}, command: terminate]
    expect: {status: terminated, calls: [p.reserve], replies: [{to: open, fault: terminated}]}
  - name: a message that came in time wins after a resume
    steps: [{send: open, with: 1}, command: suspend, advance: 59m, {send: pay, with: 1}, advance: 1d, expect: {status: suspended}, command: resume]
    expect: {status: completed, calls: [p.reserve], unconsumed: []}
  - name: one that came too late does not
    steps: [{send: open, with: 1}, command: suspend, advance: 61m, {send: pay, with: 1}, command: resume, advance: 1d]
    expect: {status: faulted, fault: missingReply, calls: [p.reserve, p.release], unconsumed: [{to: pay, fate: dead}]}
  - name: an answer keeps while the instance is suspended
    partners: {p.reserve: [{reply: 1, takes: 1m}]}
    steps: [{send: open, with: 1}, command: suspend, advance: 1d, command: resume, {send: pay, with: 1}]
    expect: {status: completed, calls: [p.reserve]}
