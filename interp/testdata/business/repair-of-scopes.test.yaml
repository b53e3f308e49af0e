# Faults that come from a scope itself, or after work has succeeded, leave that work as it is.
process:
  segno: 1
  process: scopes
  onFault: suspend
  partners: {p: }
  variables: {divisor: "${input.divisor}", share: 1}
  correlationSets: {order: {p.book: message, p.book.response: message}}
  output: ${6 / divisor}
  do:
    - scope:
      timeout: 1h
      do:
        - {invoke: p.book, with: 1, correlate: order, correlateResponse: order, compensationHandler: [invoke: p.cancel]}
        - wait: ${input?.takes ?? "0s"}
    - scope:
      atomic: true
      do: [send: p.first, {assign: {share: "${1 / (input?.share ?? 1)}"}}]
tests:
  - name: the output is computed again
    input: {divisor: 0}
    partners: {p.book: [reply: 1]}
    steps: [{command: retry, variables: {divisor: 2}}]
    expect: {output: 3, calls: [p.book, p.first]}
  - name: a retry gives the scope its timeout again
    input: {divisor: 1, takes: 90m}
    partners: {p.book: [reply: 1]}
    steps: [advance: 1h, expect: {status: suspended}, command: retry, advance: 1h]
    expect: {status: completed, elapsed: 90m, calls: [p.book, p.first]}
  - name: a skip stops the scope, and what it completed stands
    input: {divisor: 1, takes: 90m}
    partners: {p.book: [reply: 1]}
    steps: [advance: 1h, command: skip]
    expect: {status: completed, elapsed: 1h, calls: [p.book, p.first]}
  - name: a call whose answer was refused is not made again, and is undone
    input: {divisor: 1}
    partners: {p.book: [reply: 2]}
    steps: [command: retry, expect: {status: suspended, calls: [p.book]}, command: fail]
    expect: {fault: correlationViolation, calls: [p.book, p.cancel]}
  - name: an atomic scope is retried whole
    input: {divisor: 1, share: 0}
    partners: {p.book: [reply: 1]}
    steps: [expect: {status: suspended, calls: [p.book]}, {command: retry, variables: {input.share: 2}}]
    expect: {status: completed, calls: [p.book, p.first]}
