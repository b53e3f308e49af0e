process: overtaken.yaml
always: output != "cancelled" || succeeded("card.charge") == succeeded("card.refund")
tests:
  - name: an order is paid
    expect: {output: paid}
