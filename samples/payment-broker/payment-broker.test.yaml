process: domestic.yaml
always: status == "completed" || succeeded("ledger.reserve") == succeeded("ledger.release")
tests:
  - name: a batch in euros is sent, once however often it is published
    partners: &ledger {ledger.reserve: [reply: R-1]}
    steps:
      - publish: batch
        with: &wages {id: 1, currency: EUR, payments: [{to: A, amount: 10.10}, {to: B, amount: 20.20}]}
      - {publish: batch, with: *wages}
    expect:
      output: {batch: 1, sent: 2}
      calls:
        - {to: ledger.reserve, with: {batch: 1, amount: 30.30}}
        - {to: clearing.transfer, with: {to: A, amount: 10.10, reservation: R-1}}
        - {to: clearing.transfer, with: {to: B, amount: 20.20, reservation: R-1}}

  - name: a batch in dollars goes to the other process
    steps:
      - {publish: batch, with: {id: 2, currency: USD, payments: []}}
    expect: {instances: [{process: foreign-payments}], calls: [correspondent.forward]}

  - name: a batch that nobody takes is dead, not gone
    steps:
      - {publish: batch, with: {id: 3, currency: XAU, payments: []}}
    expect: {calls: [], unconsumed: [{to: batch, fate: ignored}, {to: batch, fate: ignored}, {to: batch, fate: dead}]}

  - name: one bad payment holds back the whole batch
    partners: *ledger
    steps:
      - {publish: batch, with: {id: 4, currency: EUR, payments: [{to: A, amount: 10}, {to: B, amount: 0}]}}
    expect:
      fault: badPayment
      calls: [ledger.reserve, {to: ledger.release, with: R-1}]
      milestones: []

  - name: after the ledger's outage an operator retries, and nothing is paid twice
    partners:
      ledger.reserve: [fault: unavailable, fault: unavailable, fault: unavailable, reply: R-1]
    steps:
      - {publish: batch, with: *wages}
      - advance: 1h
      - expect: {status: suspended, fault: unavailable}
      - command: retry
    expect:
      status: completed
      calls: [ledger.reserve, ledger.reserve, ledger.reserve, ledger.reserve, clearing.transfer, clearing.transfer]

  - name: a reservation that was made by hand stands in for the ledger's
    partners:
      ledger.reserve: [fault: rejected]
    steps:
      - {publish: batch, with: {id: 5, currency: EUR, payments: [{to: A, amount: 1}]}}
      - {command: skip, with: R-by-hand}
    expect:
      calls: [ledger.reserve, {to: clearing.transfer, with: {to: A, amount: 1, reservation: R-by-hand}}]

  - name: payments outlast the clearing house's outage, and keep their order
    partners:
      <<: *ledger
      clearing.transfer: [fault: unavailable, reply: ok]
    steps:
      - {publish: batch, with: *wages}
      - expect: {status: completed}
      - advance: 1s
    expect:
      calls:
        - ledger.reserve
        - {to: clearing.transfer, fault: unavailable}
        - {to: clearing.transfer, with: {to: A, amount: 10.10, reservation: R-1}}
        - {to: clearing.transfer, with: {to: B, amount: 20.20, reservation: R-1}}
