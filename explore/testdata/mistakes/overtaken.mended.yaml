segno: 1
process: order
partners: {card: }
variables: {outcome: paid}
output: ${outcome}
do:
  - scope: payment
    eventHandlers:
      - onAlarm: 1h
        do: [assign: {outcome: cancelled}]
    do: [invoke: card.charge]
  - switch:
      - when: outcome == "cancelled"
        do: [invoke: card.refund]
