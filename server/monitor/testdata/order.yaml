segno: 1
process: order
description: <img src=x onerror=alert(1)> takes orders
partners:
  stock: {mock: {reserve: {reply: held}, release: {reply: "${1 / message}"}}}
  bank: {mock: {charge: {reply: "${1 / message}"}}}
operations:
  pay: {hold: 0s}
correlationSets:
  byOrder: {place: message.id, pay: message.id}
output: {amount: "${order.amount}", receipt: "${receipt}"}
do:
  - {receive: place, createInstance: true, into: order, correlate: byOrder}
  - {milestone: placed, with: {id: "${order.id}"}}
  # Its undo fails for an id of 0.
  - invoke: stock.reserve
    compensationHandler: [{invoke: stock.release, with: "${order.id}"}]
  # It fails for an amount of 0.
  - {invoke: bank.charge, with: "${order.amount}", into: receipt, onFault: suspend}
  - {receive: pay, correlate: byOrder}
  - milestone: paid
