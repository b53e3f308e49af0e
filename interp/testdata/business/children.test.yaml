# A child is stopped and undone with its caller, also through a child of its own.
process:
  segno: 1
  process: trip
  uses: [leg.yaml]
  partners: {p: }
  output: ${booked}
  do:
    - {call: leg, with: "${input}", into: booked, timeout: 1h}
    - invoke: p.pay
tests:
  - name: the output
    input: {name: a}
    expect: {output: a booked, calls: [p.book, p.pay]}
  - name: completed children are undone, the last first
    input: {name: a, inner: {name: b}}
    partners: {p.pay: [fault: declined]}
    expect: {fault: declined, calls: [p.book, p.book, p.pay, {to: p.cancel, with: b}, {to: p.cancel, with: a}]}
  - name: a child's fault is the call's
    input: {name: a, inner: {name: b}}
    partners: {p.book: [reply: ok, fault: full]}
    expect: {fault: full, calls: [p.book, p.book, {to: p.cancel, with: a}]}
  - name: a timeout cancels the child and waits for its undo
    input: {name: a, takes: 1d}
    partners: {p.cancel: [{reply: ok, takes: 1m}]}
    steps: [advance: 2d]
    expect: {fault: timeout, elapsed: 1h1m, calls: [p.book, p.cancel]}
  - name: a failed undo suspends the child, and the caller waits
    input: {name: a}
    partners: {p.pay: [fault: declined], p.cancel: [fault: rejected, reply: ok]}
    steps: [expect: {status: waiting}, {command: retry, instance: 2}]
    expect: {fault: declined, calls: [p.book, p.pay, p.cancel, p.cancel]}
  - name: an operator cancels the child
    input: {name: a, takes: 1m}
    steps: [{command: cancel, instance: 2}]
    expect: {fault: cancelled, calls: [p.book, p.cancel]}
  - name: an operator terminates the child
    input: {name: a, takes: 1m}
    steps: [{command: terminate, instance: 2}]
    expect: {fault: terminated, calls: [p.book]}
  - name: a suspended child is cancelled when it goes on
    input: {name: a, takes: 1m}
    steps:
      - {command: suspend, instance: 2}
      - {command: cancel, instance: 1}
      - expect: {status: waiting, calls: [p.book]}
      - {command: resume, instance: 2}
    expect: {status: cancelled, calls: [p.book, p.cancel]}
  - name: terminate reaches the children's children
    input: {name: a, inner: {name: b, takes: 1m}}
    steps: [{command: terminate, instance: 1}, {command: cancel, instance: 3, refused: true}]
    expect: {status: terminated, calls: [p.book, p.book]}
