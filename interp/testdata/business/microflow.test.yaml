process:
  segno: 1
  process: quote
  durable: false
  partners: {p: }
  do:
    - {receive: ask, createInstance: true}
    - {invoke: p.hold, compensationHandler: [invoke: p.release]}
    - {invoke: p.charge, compensationHandler: [invoke: p.refund]}
    - {reply: ask, with: done}
    - invoke: p.last
tests:
  - name: the reply is kept until the end
    partners: {p.last: [{reply: ok, takes: 1s}]}
    steps: [send: ask, expect: {replies: []}, advance: 1s]
    expect: {replies: [{to: ask, with: done}]}
  - name: a success that was undone is not reported
    partners: {p.last: [fault: late]}
    steps: [send: ask]
    expect: {replies: [{to: ask, fault: late}], calls: [p.hold, p.charge, p.last, p.refund, p.release]}
  - name: a failed undo faults it, after the other undos
    partners: {p.last: [fault: late], p.refund: [fault: rejected]}
    steps: [send: ask]
    expect: {replies: [{to: ask, fault: rejected}], calls: [p.hold, p.charge, p.last, p.refund, p.release]}
