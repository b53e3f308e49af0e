# A held request is refused when its instance ends.
process:
  segno: 1
  process: left-over-request
  correlationSets: {k: {o: message, q: message}}
  do:
    - {receive: o, createInstance: true, correlate: k}
    - wait: 1s
    - switch: [{when: "false", do: [{receive: q, correlate: k}, reply: q]}]
tests:
  - {name: left over request, steps: [{send: o, with: 1}, {send: q, with: 1}, advance: 1s], expect: {replies: [{to: q, fault: noInstance}]}}
