process: payment.yaml
# No order is charged twice, or both shipped and refunded.
always: succeeded("provider.charge") <= 1 && succeeded("carrier.ship") + succeeded("provider.refund") <= 1
tests:
  - name: an order is shipped once its charge has succeeded, and not before
    partners: &partners
      provider.charge: [&pending {reply: {id: ch_1, status: pending}}]
      provider.lookUp: [*pending]
      carrier.ship: [reply: {tracking: T-7}]
    steps:
      - &place {send: place, with: {id: 7, cents: 5997, card: visa, country: "NO"}}
      - expect: {status: waiting, calls: [{to: provider.charge, with: {order: 7, cents: 5997, card: visa}}]}
      - &succeeded
        send: event
        with: {id: evt_1, type: charge.succeeded, data: {object: {id: ch_1, status: succeeded}}}
    expect:
      output: &shipped {order: 7, outcome: shipped, tracking: T-7}
      replies: [{to: place, with: *shipped}]
      calls: [provider.charge, {to: carrier.ship, with: {order: 7, country: "NO"}}]

  - name: the webhook may overtake the provider's answer
    partners:
      <<: *partners
      provider.charge: [{<<: *pending, takes: 5s}]
    steps:
      - *place
      - *succeeded
      - expect: {unconsumed: [{to: event, fate: held}]}
      - advance: 5s
    expect: {output: *shipped, unconsumed: []}

  - name: a repeated order, a repeated webhook and one of another type all change nothing
    partners: *partners
    steps:
      - *place
      - {send: event, with: {id: evt_0, type: charge.updated, data: {object: {id: ch_1, status: failed}}}}
      - *succeeded
      - *succeeded
      - *place
    expect:
      output: *shipped
      calls: [provider.charge, carrier.ship]
      unconsumed: [{to: event, fate: ignored}, {to: event, fate: ignored}, {to: place, fate: ignored}]

  - name: with no webhook, the provider is asked until it knows
    partners:
      <<: *partners
      provider.lookUp: [fault: unavailable, *pending, reply: {id: ch_1, status: succeeded}]
    steps: [*place, advance: 1h]
    expect:
      output: *shipped
      elapsed: 30m
      calls: [provider.charge, {to: provider.lookUp, with: {id: ch_1}}, provider.lookUp, provider.lookUp, carrier.ship]

  - name: a card that is declined at once is not refunded
    partners:
      provider.charge: [fault: declined]
    steps: [*place]
    expect: &declined {output: {order: 7, outcome: declined}, calls: [provider.charge]}

  - name: nor is a charge that fails later
    partners: *partners
    steps:
      - *place
      - {send: event, with: {id: evt_1, type: charge.failed, data: {object: {id: ch_1, status: failed}}}}
    expect: *declined

  - name: an order that cannot be shipped is refunded
    partners:
      <<: *partners
      carrier.ship: [fault: undeliverable]
    steps: [*place, *succeeded]
    expect:
      output: &refunded {order: 7, outcome: refunded}
      calls: [provider.charge, carrier.ship, {to: provider.refund, with: {id: ch_1}}]

  - name: a refund that fails waits for an operator
    partners:
      <<: *partners
      carrier.ship: [fault: undeliverable]
      provider.refund: [fault: rejected, reply: {}]
    steps:
      - *place
      - *succeeded
      - expect: {status: suspended, replies: []}
      - command: retry
    expect: {output: *refunded}

  - name: a charge whose every answer is lost leaves a dead message
    partners:
      provider.charge: [fault: unavailable]
    steps: [*place, *succeeded, advance: 2d]
    expect: {status: faulted, fault: unavailable, unconsumed: [{to: event, fate: dead}]}
