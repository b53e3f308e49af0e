# Takes the published batches that are in dollars or pounds, and hands each to a correspondent bank.
segno: 1
process: foreign-payments

operations:
  batch:
    when: message.currency in ["USD", "GBP"]
    id: message.id

partners:
  correspondent:

do:
  - {receive: batch, createInstance: true, into: batch}
  - send: correspondent.forward
    with: ${batch}
