# Tests run on a virtual clock, with the partners' answers written here.
process: order.yaml
tests:
  - name: a paid order keeps its stock
    input: {quantity: 2}
    partners:
      stock.reserve: {reply: {id: hold-7}}
      payments.charge: {reply: {receipt: paid-7}}
    expect:
      status: completed
      output: {total: 39.98, receipt: paid-7}
      calls: [stock.reserve, payments.charge]

  - name: a declined payment releases the stock
    partners:
      stock.reserve: {reply: {id: hold-7}}
      payments.charge: {fault: declined}
    expect:
      status: faulted
      fault: declined
      calls:
        - stock.reserve
        - payments.charge
        - {to: stock.release, with: hold-7}
