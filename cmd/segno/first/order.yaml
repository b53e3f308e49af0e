# yaml-language-server: $schema=segno.schema.json
segno: 1
process: order
description: Reserves stock and takes payment. If the payment fails, the stock is released.

# These partners are mocks, so the process runs as it is. For a real one, write {http: URL}.
partners:
  stock:
    mock:
      reserve: {reply: {id: hold-1}}
  payments:
    mock:
      charge: {reply: {receipt: paid-1}}

variables:
  # Give another with: segno run order.yaml --input '{"quantity": 5}'
  quantity: ${input?.quantity ?? 3}
  total: ${quantity * 19.99}

do:
  - invoke: stock.reserve
    with:
      quantity: ${quantity}
    into: hold
    # The undo, which runs if something later fails.
    compensationHandler:
      - invoke: stock.release
        with: ${hold.id}

  - invoke: payments.charge
    with:
      amount: ${total}
    into: payment
    retry: {attempts: 3, delay: 1s}

output:
  total: ${total}
  receipt: ${payment.receipt}
