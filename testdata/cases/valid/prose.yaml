# Unusual but valid: prose.
segno: 1
process: prose
variables: {order: 1, total: 1}
do:
  - log: order received
  - log: total (net)
  - log: order.pdf is attached
  - log: "order.id"
  - log: order-confirmation
  - log: order/created
  - log: order not found
  - log: order in progress
  - log: input is bad
  - log: Hello!
  - log: a#b
