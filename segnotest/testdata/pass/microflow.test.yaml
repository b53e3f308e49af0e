process:
  segno: 1
  process: quote
  durable: false
  partners: {prices: }
  output: ${price}
  do:
    - {receive: ask, createInstance: true}
    - {invoke: prices.get, into: price}
    - {reply: ask, with: "${price}"}
tests:
  - partners: {prices.get: [{reply: 3, takes: 2s}, fault: closed]}
    steps: [send: ask, expect: {status: waiting, replies: []}, advance: 2s, expect: {output: 3, elapsed: 2s}, send: ask]
    expect: {instances: [completed, {fault: closed}], replies: [{to: ask, with: 3}, {to: ask, fault: closed}]}
