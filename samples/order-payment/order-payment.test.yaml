process: order-payment.yaml
# Stock that was reserved is either shipped or released.
always: succeeded("warehouse.reserve") == succeeded("warehouse.ship") + succeeded("warehouse.release")
tests:
  - name: an order paid in time is shipped
    partners: &partners
      warehouse.reserve: [reply: {id: R-1}]
    steps:
      - &place
        send: place
        with: {id: 7, email: buyer@example.com, lines: &lines [{sku: mug, quantity: 3, price: 19.99}]}
      - advance: 1d
      - &payAll {send: pay, with: {id: P-1, order: 7, amount: 59.97}}
    expect:
      status: completed
      output: &shipped {order: 7, outcome: shipped}
      replies: [{to: place, with: {due: 59.97, by: "${time('2030-01-04')}"}}]
      calls: [{to: warehouse.reserve, with: *lines}, {to: warehouse.ship, with: R-1}]

  - name: an unpaid order gets a reminder, and then expires
    partners: *partners
    steps: [*place, advance: 7d]
    expect:
      status: completed
      output: &expired {order: 7, outcome: expired}
      elapsed: 3d
      calls:
        - warehouse.reserve
        - {to: mail.remind, with: {to: buyer@example.com, due: 59.97}}
        - {to: warehouse.release, with: R-1}

  - name: part payments add up, and one that is reported twice counts once
    partners: *partners
    steps:
      - *place
      - &pay20 {send: pay, with: {id: P-1, order: 7, amount: 20}}
      - *pay20
      - {send: balance, with: {order: 7}}
      - {send: pay, with: {id: P-2, order: "7", amount: 39.97}}
    expect:
      output: *shipped
      replies: [place, {to: balance, with: 39.97}]
      unconsumed: [{to: pay, fate: ignored}]

  - name: part payments do not put off the deadline, and each is refunded
    partners: *partners
    steps: [*place, *pay20, advance: 60h, {send: pay, with: {id: P-2, order: 7, amount: 5}}, advance: 7d]
    expect:
      output: *expired
      elapsed: 3d
      calls:
        - warehouse.reserve
        - {to: mail.remind, with: {to: buyer@example.com, due: 39.97}}
        - {to: bank.refund, with: P-2}
        - {to: bank.refund, with: P-1}
        - warehouse.release

  - name: too much money is noted
    partners: *partners
    steps: [*place, {send: pay, with: {id: P-1, order: 7, amount: 60}}]
    expect:
      output: {order: 7, outcome: "shipped, overpaid by 0.03"}

  - name: a payment may come before its order
    partners: *partners
    steps: [*payAll, advance: 1h, *place]
    expect: {output: *shipped, unconsumed: []}

  - name: a payment that comes too late is kept for somebody to look at
    partners: *partners
    steps: [*place, advance: 4d, *payAll, advance: 2d]
    expect: {output: *expired, unconsumed: [{to: pay, fate: dead}]}

  - name: a reminder that cannot be sent does no harm
    partners:
      <<: *partners
      mail.remind: [fault: unavailable]
    steps: [*place, advance: 60h, *payAll]
    expect: {output: *shipped, calls: [warehouse.reserve, mail.remind, warehouse.ship]}

  - name: the buyer is told if there is no stock
    partners:
      warehouse.reserve: [fault: outOfStock]
    steps: [*place]
    expect: {status: faulted, replies: [{to: place, fault: outOfStock}], calls: [warehouse.reserve]}

  - name: an order that cannot be shipped is refunded
    partners:
      <<: *partners
      warehouse.ship: [fault: damaged]
    steps: [*place, *payAll]
    expect:
      status: faulted
      fault: damaged
      calls: [warehouse.reserve, warehouse.ship, {to: bank.refund, with: P-1}, warehouse.release]
