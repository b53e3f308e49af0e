segno: 1
process: order

operations:
  pay: {id: message.payment, hold: 1h}

partners:
  stock:
  bank:

correlationSets:
  byOrder:
    place: message.order
    pay: message.order
    balance: message.order

variables:
  paid: 0
  outcome: shipped

output:
  order: ${order.order}
  paid: ${paid}
  outcome: ${outcome}

do:
  - receive: place
    createInstance: true
    into: order
    correlate: byOrder
  - invoke: stock.reserve
    with: ${order.order}
    into: hold
    retry: &retry {attempts: 10, delay: 20ms}
    compensationHandler:
      - {invoke: stock.release, with: "${hold}", retry: *retry}
  - reply: place
    with: ${hold}
  - scope: awaitPayment
    eventHandlers:
      - onEvent: balance
        correlate: byOrder
        do:
          - {reply: balance, with: "${order.total - paid}"}
    do:
      - while: paid < order.total
        do:
          - pick:
              - onMessage: pay
                into: payment
                correlate: byOrder
                do:
                  - invoke: bank.book
                    with: ${payment.payment}
                    retry: *retry
                    compensationHandler:
                      - {invoke: bank.refund, with: "${request}", retry: *retry}
                  - assign: {paid: "${paid + payment.amount}"}
              - onAlarm: ${order.patience}
                do: [throw: unpaid]
  - {invoke: stock.ship, with: "${order.order}", retry: *retry}

faultHandlers:
  - catch: [unpaid, lost]
    do:
      - compensate
      - assign: {outcome: "${fault.name}"}
