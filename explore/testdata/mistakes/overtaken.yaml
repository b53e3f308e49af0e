# The mistake: the alarm gives up the order while the charge may still be out.
segno: 1
process: order
partners: {card: }
variables: {outcome: paid}
output: ${outcome}
eventHandlers:
  - onAlarm: 1h
    do: [assign: {outcome: cancelled}]
do:
  - invoke: card.charge
