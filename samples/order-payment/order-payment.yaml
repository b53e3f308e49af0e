# Reserves the stock for an order and waits three days to be paid, with a reminder on the last. An order that
# is not paid in full by then gives back its stock, and whatever money has come.
#
#   go run ./cmd/segno run samples/order-payment/order-payment.yaml \
#     --send place=@samples/order-payment/order.json \
#     --send pay=@samples/order-payment/payment.json
#   go run ./cmd/segno run samples/order-payment/order-payment.yaml \
#     --send place=@samples/order-payment/order.json --fast
segno: 1
process: order-payment

operations:
  place:
    schema:
      type: object
      required: [id, email, lines]
      properties:
        lines: {type: array, minItems: 1, items: {type: object, required: [sku, quantity, price]}}
  # The bank may tell of one payment twice.
  pay:
    id: message.id
    schema:
      type: object
      required: [id, order, amount]
      properties:
        amount: {type: number, exclusiveMinimum: 0}

partners:
  warehouse:
  bank:
  mail:

correlationSets:
  byOrder:
    place: message.id
    pay: message.order
    balance: message.order

variables:
  deadline: ${now() + duration("3d")}
  due:
  outcome:

output:
  order: ${order.id}
  outcome: ${outcome}

do:
  - receive: place
    createInstance: true
    into: order
    correlate: byOrder
  - assign:
      due: ${sum(order.lines, .quantity * .price)}
  - invoke: warehouse.reserve
    with: ${order.lines}
    into: reservation
    retry: &retry {attempts: 5, delay: 2s}
    compensationHandler:
      - invoke: warehouse.release
        with: ${reservation.id}
        retry: *retry
  - reply: place
    with:
      due: ${due}
      by: ${deadline}

  - scope: awaitPayment
    eventHandlers:
      - onEvent: balance
        correlate: byOrder
        do:
          - reply: balance
            with: ${due}
      - onAlarm: 2d
        do:
          - invoke: mail.remind
            with:
              to: ${order.email}
              due: ${due}
            faultHandlers:
              # A lost reminder is no reason to lose the order.
              - catchAll:
                  - log: no reminder was sent (${fault.name})
    do:
      - while: due > 0
        do:
          - pick:
              - onMessage: pay
                into: payment
                correlate: byOrder
                do:
                  # Each scope keeps its own copy of the payment, for its refund.
                  - scope: credit
                    variables:
                      credited: ${payment}
                    do:
                      - assign:
                          due: ${due - credited.amount}
                    compensationHandler:
                      - invoke: bank.refund
                        with: ${credited.id}
                        retry: *retry
              - onAlarm:
                  until: ${deadline}
                do:
                  - throw: unpaid

  - invoke: warehouse.ship
    with: ${reservation.id}
    retry: *retry
  - assign:
      outcome: '${due < 0 ? "shipped, overpaid by " + string(-due) : "shipped"}'

faultHandlers:
  - catch: unpaid
    do:
      - compensate
      - assign: {outcome: expired}
