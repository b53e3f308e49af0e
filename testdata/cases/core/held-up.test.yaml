process:
  segno: 1
  process: order
  partners: {card: }
  variables: {late: false}
  output: ${late}
  eventHandlers: [{onAlarm: 1h, do: [assign: {late: true}]}]
  do: [invoke: card.charge]
tests:
  - name: an alarm overtakes a call that is held up
    partners: {card.charge: {heldUp: 2h, takes: 4m}}
    steps: [advance: 90m, expect: {status: waiting, calls: [card.charge]}, advance: 1d]
    expect: {output: true, elapsed: 2h4m, calls: [card.charge]}

  - name: its timeout begins when the hold-up is over
    partners: {card.charge: {heldUp: 2h, takes: 1h}}
    steps: [advance: 1d]
    expect: {fault: timeout, elapsed: 2h5m, calls: [{to: card.charge, fault: timeout}]}
