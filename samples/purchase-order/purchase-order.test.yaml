process: purchase-order.yaml
always:
  - status != "completed" || succeeded("customer.confirm") == 1 && succeeded("customer.decline") == 0
  # A declined order leaves nothing booked.
  - succeeded("customer.decline") == 0 || succeeded("carrier.book") == succeeded("carrier.cancel")
tests:
  - name: each branch goes as far as its links allow
    partners: &partners
      carrier.book: [{reply: {consignment: CN-1, price: 9.50}, takes: 1m}]
      factory.plan: [reply: {id: J-1}]
    steps:
      - &place
        send: place
        with: &order {number: PO-1, address: Dock 1, lines: &lines [{part: valve, quantity: 3, price: 19.99}]}
      - expect:
          replies: [{to: place, with: Order PO-1 is being arranged}]
          calls: [carrier.book, accounts.open, factory.plan]
      - advance: 1m
      - expect: {calls: [carrier.book, accounts.open, factory.plan, accounts.addShipping]}
      - &pickup {send: pickup, with: {consignment: CN-1, date: 2030-01-20}}
      - expect: {status: waiting}
      - &invoice {send: invoice, with: &bill {order: PO-1, number: INV-1, amount: 69.47}}
    expect:
      status: completed
      output: &confirmed {order: PO-1, invoice: INV-1, amount: 69.47, ships: 2030-01-20}
      calls:
        - {to: carrier.book, with: Dock 1}
        - {to: accounts.open, with: {order: PO-1, goods: 59.97}}
        - {to: factory.plan, with: *lines}
        - {to: accounts.addShipping, with: {order: PO-1, price: 9.50}}
        - {to: factory.finishBy, with: {job: J-1, date: 2030-01-20}}
        - {to: customer.confirm, with: {invoice: *bill, ships: 2030-01-20}}

  - name: callbacks that overtake the carrier's answer are kept
    partners: *partners
    steps: [*place, *invoice, *pickup, advance: 1m]
    expect: {status: completed, output: *confirmed, unconsumed: []}

  - name: each callback finds its own order
    explore: false # Six branches at once have too many orders; the next test stands for it.
    partners:
      <<: *partners
      carrier.book: [reply: {consignment: CN-1, price: 1}, reply: {consignment: CN-2, price: 2}]
    steps:
      - *place
      - {send: place, with: {<<: *order, number: PO-2}}
      - {send: pickup, with: {consignment: CN-2, date: 2030-02-02}}
      - *invoice
      - {send: invoice, with: {order: PO-2, number: INV-2, amount: 61.97}}
    expect:
      instances:
        - status: waiting
        - {status: completed, output: {order: PO-2, invoice: INV-2, amount: 61.97, ships: 2030-02-02}}

  - name: an order does not take the pickup date of another consignment
    always: status != "completed"
    partners: *partners
    steps: [*place, *invoice, {send: pickup, with: {consignment: CN-2, date: 2030-02-02}}, advance: 1m]
    expect: {status: waiting, unconsumed: [{to: pickup, fate: held}]}

  - name: an order placed twice, or with no lines, is refused
    partners: *partners
    steps:
      - *place
      - *place
      - {send: place, with: {number: PO-3, address: Dock 3, lines: []}}
    expect:
      status: waiting
      replies: [place, {to: place, fault: duplicate}, {to: place, fault: invalidMessage}]

  - name: if the factory cannot make it, the rest is undone, the booking under way included
    partners:
      <<: *partners
      factory.plan: [{fault: discontinued, takes: 1s}]
    steps: [*place, advance: 1m]
    expect:
      status: faulted
      fault: discontinued
      calls:
        - carrier.book
        - accounts.open
        - factory.plan
        - {to: carrier.cancel, with: CN-1}
        - {to: accounts.void, with: PO-1}
        - {to: customer.decline, with: {order: PO-1, reason: discontinued}}

  - name: with no pickup date in two days, the order is declined
    partners: *partners
    steps: [*place, *invoice, advance: 3d]
    expect:
      status: faulted
      fault: timeout
      elapsed: 2d
      calls:
        - carrier.book
        - accounts.open
        - factory.plan
        - accounts.addShipping
        - carrier.cancel
        - {to: factory.drop, with: J-1}
        - accounts.void
        - {to: customer.decline, with: {order: PO-1, reason: timeout}}
