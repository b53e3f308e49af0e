# Either of two messages starts the instance, and the other joins it.
process:
  segno: 1
  process: several-starts
  output: ${a.v + b.v}
  correlationSets:
    id: {buyer: message.id, seller: message.id}
  do:
    - flow:
        - {receive: buyer, createInstance: true, into: a, correlate: id}
        - {receive: seller, createInstance: true, into: b, correlate: id}
tests:
  - name: in either order
    steps:
      - {send: seller, with: {id: 1, v: S}}
      - {send: buyer, with: {id: 2, v: b}}
      - {send: seller, with: {id: 1, v: again}}
      - {send: buyer, with: {id: 1, v: B}}
      - {send: seller, with: {id: 2, v: s}}
    expect: {instances: [{output: BS}, {output: bs}], unconsumed: [{to: seller, fate: refused}]}
