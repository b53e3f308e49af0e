# The mistake: nothing gives the money back if the parcel cannot be shipped.
segno: 1
process: order
partners: {card: , depot: }
do:
  - {receive: place, createInstance: true, into: order}
  - invoke: card.charge
    with: ${order.total}
    into: receipt
  - {invoke: depot.ship, with: "${order.id}"}
