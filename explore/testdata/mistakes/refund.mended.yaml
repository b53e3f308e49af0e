segno: 1
process: order
partners: {card: , depot: }
do:
  - {receive: place, createInstance: true, into: order}
  - invoke: card.charge
    with: ${order.total}
    into: receipt
    compensationHandler:
      - {invoke: card.refund, with: "${receipt.id}", retry: {attempts: 3}}
  - {invoke: depot.ship, with: "${order.id}"}
