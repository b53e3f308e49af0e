# What is due at one instant happens in the order in which it was scheduled, across instances too.
process:
  segno: 1
  process: one-instant
  partners: {p: }
  correlationSets:
    id: {open: message, go: message}
  do:
    - {receive: open, createInstance: true, correlate: id}
    - {receive: go, correlate: id}
    - flow:
        - sequence: [wait: 10s, {invoke: p.mark, with: "${input}a"}]
        - sequence: [invoke: p.slow, {invoke: p.mark, with: "${input}b"}]
        - sequence: [wait: 10s, {invoke: p.mark, with: "${input}c"}]
tests:
  - name: timers and answers
    partners: {p.slow: [{reply: 1, takes: 10s}]}
    steps: [{send: open, with: 1}, {send: open, with: 2}, {send: go, with: 2}, {send: go, with: 1}, advance: 10s]
    expect:
      calls:
        - p.slow
        - p.slow
        - {to: p.mark, with: 2a}
        - {to: p.mark, with: 2b}
        - {to: p.mark, with: 2c}
        - {to: p.mark, with: 1a}
        - {to: p.mark, with: 1b}
        - {to: p.mark, with: 1c}
