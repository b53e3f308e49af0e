# Takes the published batches that are in euros, reserves their total, and then sends all their payments or none.
#
#   go run ./cmd/segno run samples/payment-broker/domestic.yaml --input @samples/payment-broker/wages.json
segno: 1
process: domestic-payments
uses: [foreign.yaml]

operations:
  batch:
    when: message.currency == "EUR"
    id: message.id

partners:
  ledger:
  clearing:

variables:
  sent: 0

output: {batch: "${batch.id}", sent: "${sent}"}

do:
  - {receive: batch, createInstance: true, into: batch}

  # If the ledger stays down, the batch waits here for an operator. The retry has the same idempotency key.
  - invoke: ledger.reserve
    with: {batch: "${batch.id}", amount: "${sum(batch.payments, .amount)}"}
    into: reservation
    retry: {attempts: 3}
    onFault: suspend
    compensationHandler:
      - invoke: ledger.release
        with: ${reservation}

  - scope: payments
    atomic: true
    do:
      - forEach: payment
        in: ${batch.payments}
        do:
          - switch:
              - when: payment.amount <= 0
                do: [{throw: badPayment, message: "the payment to ${payment.to} has no amount"}]
          - send: clearing.transfer
            with: {to: "${payment.to}", amount: "${payment.amount}", reservation: "${reservation}"}
          - assign: {sent: "${sent + 1}"}
      - milestone: sent
        with: {batch: "${batch.id}", payments: "${sent}"}
