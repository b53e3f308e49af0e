process: unwritten.yaml
tests:
  - name: a label has the address and the postage
    partners:
      rates.quote: [reply: 4.5]
      addresses.check: [reply: 1 High Street]
    expect:
      status: completed
      calls: [rates.quote, addresses.check, {to: printer.label, with: {to: 1 High Street, postage: 4.5}}]
