# The process that main.go embeds. Its partners are Go functions there.
#
#   go run ./samples/embed
segno: 1
process: order

partners:
  stock:
  payments:

do:
  - receive: place
    createInstance: true
    into: order
  - invoke: stock.reserve
    with: ${order.item}
    compensationHandler:
      - invoke: stock.release
        with: ${request}
  - invoke: payments.charge
    with:
      card: ${order.card}
      amount: ${order.item.quantity * order.price}
    into: receipt
    retry: {attempts: 3}
  - reply: place
    with: ${receipt}
