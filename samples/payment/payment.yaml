# Charges a card, waits for the provider's webhook to say how that went, and ships. An order that cannot be shipped
# is refunded. service.bindings.yaml runs it against the REST service in service/.
#
#   go run ./cmd/segno run samples/payment/payment.yaml \
#     --send place=@samples/payment/order.json --send event=@samples/payment/succeeded.json
segno: 1
process: payment

operations:
  # An order that is sent again gets the first answer, and no second charge.
  place:
    id: message.id
    schema:
      type: object
      required: [id, cents, card, country]
      properties:
        id: {type: integer}
        cents: {type: integer, minimum: 1}
  # The provider tells of other things too, and may tell of one twice.
  event:
    when: message.type in ["charge.succeeded", "charge.failed"]
    id: message.id

partners:
  provider:
  carrier:

correlationSets:
  # An event that overtakes the provider's answer is held until that has given the key.
  byCharge:
    provider.charge.response: message.id
    event: message.data.object.id

variables:
  charge:
  result:

output: ${result}

do:
  - receive: place
    createInstance: true
    into: order

  - scope: fulfil
    faultHandlers:
      - catch: [declined, undeliverable]
        do:
          - compensate
          - assign:
              result:
                order: ${order.id}
                outcome: '${fault.name == "declined" ? "declined" : "refunded"}'
    do:
      # The refund is owed only once this scope has completed, which is when the money has been taken.
      - scope: pay
        compensationHandler:
          - invoke: provider.refund
            with: {id: "${charge.id}"}
            retry: &retry {attempts: 8, delay: 500ms}
        do:
          # All attempts have one idempotency key, so an answer that is lost does not charge twice. If every answer
          # is lost the instance faults, and the charge's event is kept as a dead message for somebody to look at.
          - invoke: provider.charge
            with:
              order: ${order.id}
              cents: ${order.cents}
              card: ${order.card}
            into: charge
            correlateResponse: byCharge
            timeout: 30s
            retry: *retry
          - while: charge.status == "pending"
            do:
              - pick:
                  - onMessage: event
                    into: event
                    correlate: byCharge
                    do:
                      - assign:
                          charge: ${event.data.object}
                  # A webhook may also never come.
                  - onAlarm: 10m
                    do:
                      - invoke: provider.lookUp
                        with: {id: "${charge.id}"}
                        into: charge
                        faultHandlers:
                          - catchAll:
                              - log: still no word of ${charge.id} (${fault.name})
          - switch:
              - when: charge.status != "succeeded"
                do:
                  - throw: declined

      - invoke: carrier.ship
        with:
          order: ${order.id}
          country: ${order.country}
        into: shipment
        retry: *retry
      - assign:
          result:
            order: ${order.id}
            outcome: shipped
            tracking: ${shipment.tracking}

  - reply: place
    with: ${result}
