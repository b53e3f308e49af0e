segno: 1
process: order
description: Waits to be paid.
operations:
  place:
    schema: {type: object, required: [id]}
  pay: {hold: 1h}
  ask: {id: message.id}
correlationSets:
  byOrder: {place: message.id, pay: message.id, ask: message.id}
output: ${payment}
do:
  - {receive: place, createInstance: true, into: order, correlate: byOrder}
  - {receive: pay, into: payment, correlate: byOrder}
  - switch:
      - when: payment.id == 0
        do:
          - {receive: ask, correlate: byOrder}
          - {reply: ask, with: paid}
