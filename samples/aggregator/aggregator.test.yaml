process: aggregator.yaml
always: status != "completed" || succeeded("billing.record") == 1 && output.events <= 100
tests:
  - name: a batch closes ten minutes after its first event, not its last
    steps:
      - &a {send: event, with: &one {account: A, units: 1}}
      - advance: 9m59s
      - {send: event, with: &half {account: A, units: 0.5}}
      - expect: {status: waiting, calls: []}
      - advance: 1s
    expect:
      status: completed
      elapsed: 10m
      output: {account: A, events: 2, units: 1.5}
      calls: [{to: billing.record, with: [*one, *half]}]

  - name: the 100th event closes a batch, and the 101st starts the next while that is being delivered
    explore: false # So many events have too many orders.
    partners:
      billing.record: [{reply: ok, takes: 1m}]
    steps: [
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      {expect: {status: waiting, calls: []}},
      {send: event, with: {account: A, units: 100}},
      {expect: {calls: [billing.record]}},
      {send: event, with: {account: A, units: 101}},
      {expect: {instances: [status: waiting, status: waiting], unconsumed: []}},
      {advance: 1h},
    ]
    expect:
      instances:
        - {status: completed, elapsed: 1m, output: {account: A, events: 100, units: 199}}
        - {status: completed, elapsed: 11m, output: {account: A, events: 1, units: 101}}
      calls: [billing.record, {to: billing.record, with: [{account: A, units: 101}]}]

  - name: two accounts have a batch and a clock each
    steps:
      - *a
      - advance: 4m
      - {send: event, with: &seven {account: B, units: 7}}
      - *a
      - advance: 6m
      - expect: {instances: [status: completed, status: waiting]}
      - advance: 4m
    expect:
      instances:
        - {elapsed: 10m, output: {account: A, events: 2, units: 2}}
        - {elapsed: 10m, output: {account: B, events: 1, units: 7}}
      calls: [{to: billing.record, with: [*one, *one]}, {to: billing.record, with: [*seven]}]

  - name: an event after the ten minutes starts a new batch
    steps: [*a, advance: 10m, *a]
    expect:
      instances: [{status: completed, output: {account: A, events: 1, units: 1}}, status: waiting]

  - name: a batch outlasts an outage at billing
    partners:
      billing.record: [fault: unavailable, fault: unavailable, reply: ok]
    steps: [*a, advance: 1h]
    expect: {status: completed, elapsed: 10m15s, calls: [billing.record, billing.record, billing.record]}

  - name: a malformed event is refused, and spoils no batch
    steps: [*a, {send: event, with: {account: A, units: many}}, {send: event, with: {units: 1}}, advance: 10m]
    expect:
      output: {account: A, events: 1, units: 1}
      unconsumed: [{to: event, fate: refused}, {to: event, fate: refused}]
