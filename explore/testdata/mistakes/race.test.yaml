process: race.yaml
always: succeeded("bank.capture") == 0 || succeeded("stock.release") == 0
tests:
  - name: a payment is captured
    steps:
      - {send: place, with: {id: 7}}
      - advance: 1d
      - {send: pay, with: {id: 7}}
    expect: {status: completed, calls: [bank.capture]}
