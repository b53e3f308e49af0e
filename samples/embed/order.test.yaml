process: order.yaml
tests:
  - name: the buyer gets the receipt
    partners:
      payments.charge: [reply: {id: R-1}]
    steps:
      - &place {send: place, with: {item: &item {sku: mug, quantity: 3}, price: 19.99, card: good}}
    expect:
      status: completed
      calls: [{to: stock.reserve, with: *item}, {to: payments.charge, with: {card: good, amount: 59.97}}]
      replies: [{to: place, with: {id: R-1}}]

  - name: a declined card releases the stock
    partners:
      payments.charge: [fault: declined]
    steps: [*place]
    expect:
      calls: [stock.reserve, payments.charge, {to: stock.release, with: *item}]
      replies: [{to: place, fault: declined}]

  - name: without stock nothing is charged
    partners:
      stock.reserve: [fault: outOfStock]
    steps: [*place]
    expect: {calls: [stock.reserve], replies: [{to: place, fault: outOfStock}]}

  - name: a payment service that is down is tried three times
    partners:
      payments.charge: [fault: unavailable]
    steps: [*place, advance: 1m]
    expect:
      elapsed: 3s
      calls: [stock.reserve, payments.charge, payments.charge, payments.charge, stock.release]
      replies: [{to: place, fault: unavailable}]
