# Arranges shipping, invoicing and production for an order, all at once. Links make the invoice wait for the
# shipping price, and production for the pickup date. The carrier and the accounts department call back.
#
#   go run ./cmd/segno run samples/purchase-order/purchase-order.yaml \
#     --send place=@samples/purchase-order/order.json \
#     --send pickup=@samples/purchase-order/pickup.json \
#     --send invoice=@samples/purchase-order/invoice.json
segno: 1
process: purchase-order

operations:
  place: {schema: order.schema.json}

partners:
  carrier:
  accounts:
  factory:
  customer:

correlationSets:
  byOrder:
    place: message.number
    invoice: message.order
  # The carrier does not know our order numbers: it calls back with the number that it gave the consignment.
  byConsignment:
    carrier.book.response: message.consignment
    pickup: message.consignment

variables:
  shipping:
  pickup:
  invoice:

output:
  order: ${order.number}
  invoice: ${invoice.number}
  amount: ${invoice.amount}
  ships: ${pickup.date}

do:
  - receive: place
    createInstance: true
    into: order
    correlate: byOrder
  - reply: place
    with: Order ${order.number} is being arranged

  - scope: arrange
    timeout: 2d
    faultHandlers:
      - catchAll:
          - compensate
          - invoke: customer.decline
            with:
              order: ${order.number}
              reason: ${fault.name}
            retry: &retry {attempts: 5, delay: 10s}
          - rethrow
    do:
      - links: [shippingPriced, pickupFixed]
        flow:
          - name: shipping
            sequence:
              - invoke: carrier.book
                with: ${order.address}
                into: shipping
                correlateResponse: byConsignment
                retry: *retry
                sources: [shippingPriced]
                compensationHandler:
                  - invoke: carrier.cancel
                    with: ${shipping.consignment}
                    retry: *retry
              - receive: pickup
                into: pickup
                correlate: byConsignment
                sources: [pickupFixed]

          - name: invoicing
            sequence:
              - invoke: accounts.open
                with:
                  order: ${order.number}
                  goods: ${sum(order.lines, .quantity * .price)}
                retry: *retry
                compensationHandler:
                  - invoke: accounts.void
                    with: ${order.number}
                    retry: *retry
              - invoke: accounts.addShipping
                targets: [shippingPriced]
                with:
                  order: ${order.number}
                  price: ${shipping.price}
                retry: *retry
              - receive: invoice
                into: invoice
                correlate: byOrder

          - name: production
            sequence:
              - invoke: factory.plan
                with: ${order.lines}
                into: job
                retry: *retry
                compensationHandler:
                  - invoke: factory.drop
                    with: ${job.id}
                    retry: *retry
              - invoke: factory.finishBy
                targets: [pickupFixed]
                with:
                  job: ${job.id}
                  date: ${pickup.date}
                retry: *retry

  - invoke: customer.confirm
    with:
      invoice: ${invoice}
      ships: ${pickup.date}
    retry: *retry
