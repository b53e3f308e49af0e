# An addressed message of a start-only operation is a duplicate.
process:
  segno: 1
  process: addressed-start
  do: [{receive: o, createInstance: true}, reply: o, wait: 1h]
tests:
  - {name: addressed start, steps: [send: o, {send: o, instance: 1}, {send: o, instance: 2}], expect: {replies: [o, {to: o, fault: duplicate}, {to: o, fault: noInstance}]}}
