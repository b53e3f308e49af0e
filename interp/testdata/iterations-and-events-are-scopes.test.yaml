process:
  segno: 1
  process: scopes-everywhere
  partners: {p: }
  correlationSets:
    byOrder: {open: message, line: message.order, close: message}
  faultHandlers: [catchAll: [compensate: line, compensate: seats]]
  eventHandlers:
    - onEvent: line
      name: line
      into: item
      correlate: {byOrder: match, byLine: initiate}
      correlationSets:
        byLine: {line: message.line, confirm: message}
      variables: {twice: "${item.line * 2}"}
      faultHandlers: [{catch: negative, do: [invoke: p.reject]}]
      compensationHandler: [{invoke: p.remove, with: "${twice}"}]
      terminationHandler: [{invoke: p.abandon, with: "${twice}"}]
      do:
        - switch: [{when: item.line < 0, do: [throw: negative]}]
        - {receive: confirm, correlate: byLine}
  do:
    - {receive: open, createInstance: true, correlate: byOrder}
    - forEach: n
      name: seats
      from: 1
      to: 2
      parallel: true
      isolated: true
      variables: {seat: "A${n}"}
      compensationHandler: [{invoke: p.free, with: "${seat}"}]
      do: [wait: 1s]
    - {receive: close, correlate: byOrder}
    - throw: stop
tests:
  - name: each has its own variables, sets and handlers
    steps:
      - {send: open, with: 7}
      - advance: 2s
      - {send: line, with: {order: 7, line: 1}}
      - {send: line, with: {order: 7, line: 2}}
      - {send: line, with: {order: 7, line: -1}}
      - {send: confirm, with: 2}
      - {send: close, with: 7}
    expect:
      status: completed
      unconsumed: []
      calls: [p.reject, {to: p.abandon, with: 2}, {to: p.remove, with: 4}, {to: p.free, with: A2}, {to: p.free, with: A1}]
  - name: isolated iterations take turns
    steps: [{send: open, with: 7}, {send: close, with: 7}, advance: 1h]
    expect: {elapsed: 2s}
  - name: an event cannot initiate a key that another instance holds
    steps:
      - {send: open, with: 7}
      - {send: open, with: 8}
      - {send: line, with: {order: 8, line: 1}}
      - {send: line, with: {order: 7, line: 1}}
    expect: {instances: [status: completed, status: waiting]}
