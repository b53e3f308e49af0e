# Gathers each account's usage events into batches. A batch goes to billing when it has 100 events, or 10 minutes
# after its first. Each instance is one batch.
#
#   go run ./cmd/segno run samples/aggregator/aggregator.yaml \
#     --send event=@samples/aggregator/upload.json \
#     --send event=@samples/aggregator/download.json --fast
segno: 1
process: aggregator

constants:
  batchSize: 100
  window: 10m

operations:
  event:
    schema:
      type: object
      required: [account, units]
      properties:
        units: {type: number}

partners:
  billing:

variables:
  account: ${input.account}
  closesAt: ${now() + duration(window)}
  events: []

output:
  account: ${account}
  events: ${len(events)}
  units: ${sum(events, .units)}

do:
  # The account's key is held only within this scope, so its next batch fills while this one is being delivered.
  - scope: gather
    correlationSets:
      byAccount:
        event: message.account
    do:
      - receive: event
        createInstance: true
        into: event
        correlate: byAccount
      - assign:
          events: ${[event]}
      - while: len(events) < batchSize and now() < closesAt
        do:
          - pick:
              - onMessage: event
                into: event
                correlate: byAccount
                do:
                  - assign:
                      events: ${concat(events, [event])}
              - onAlarm:
                  until: ${closesAt}
                do: []

  - invoke: billing.record
    with: ${events}
    retry: {attempts: 30, delay: 5s, maxDelay: 1h}
