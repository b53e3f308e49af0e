process: refund.yaml
always: status == "completed" || succeeded("card.charge") == succeeded("card.refund")
tests:
  - name: an order is paid and shipped
    partners:
      card.charge: [reply: {id: C-1}]
    steps:
      - {send: place, with: {id: 7, total: 19.99}}
    expect: {status: completed, calls: [card.charge, depot.ship]}
