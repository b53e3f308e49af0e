process:
  segno: 1
  process: repair
  onFault: suspend
  partners: {p: }
  variables: {order: {iban: wrong}}
  correlationSets: {payment: {p.pay: message.id}}
  output: ${receipt}
  do:
    - {invoke: p.reserve, compensationHandler: [invoke: p.release]}
    - flow:
        - {invoke: p.pay, with: {id: 1, iban: "${order.iban}"}, into: receipt, correlate: {payment: initiate}}
        - {invoke: p.pack}
    - {invoke: p.ship, onFault: propagate}
tests:
  - name: retry with a part of a variable changed
    partners: {p.pay: [fault: rejected, reply: "${message.iban}"]}
    steps:
      - expect: {status: suspended, calls: [p.reserve, p.pay, p.pack]}
      - {command: retry, variables: {unknown: 1}, refused: true}
      - {command: retry, variables: {order.iban: right}}
    expect: {output: right, calls: [p.reserve, p.pay, p.pack, p.pay, p.ship]}
  - name: skip with a stand-in, and the other branch gets its turn
    partners: {p.pay: [fault: rejected], p.pack: [fault: rejected, reply: ok]}
    steps: [{command: skip, with: by hand}, expect: {status: suspended}, command: retry]
    expect: {output: by hand, calls: [p.reserve, p.pay, p.pack, p.pack, p.ship]}
  - name: fail undoes, and does not suspend again
    partners: {p.pay: [fault: rejected]}
    steps: [command: fail]
    expect: {status: faulted, fault: rejected, calls: [p.reserve, p.pay, p.pack, p.release]}
  - name: cancel is allowed
    partners: {p.pay: [fault: rejected]}
    steps: [command: cancel]
    expect: {status: cancelled, calls: [p.reserve, p.pay, p.pack, p.release]}
  - name: propagate holds all the way out
    partners: {p.ship: [fault: lost]}
    expect: {status: faulted, fault: lost, calls: [p.reserve, p.pay, p.pack, p.ship, p.release]}
