# Stand-ins for the partners. Their callbacks are pickup.json and invoice.json.
partners:
  carrier:
    mock:
      book: {reply: {consignment: CN-771, price: 85.50}, takes: 200ms}
  accounts: {mock: {}}
  factory:
    mock:
      plan: {reply: {id: J-31}, takes: 100ms}
  customer: {mock: {}}
