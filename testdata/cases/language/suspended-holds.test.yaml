# A suspended instance holds its messages.
process:
  segno: 1
  process: suspended-holds
  do: [{receive: m}]
tests:
  - {name: suspended holds, steps: [command: suspend, {send: m, instance: 1}, expect: {unconsumed: [{to: m, fate: held}]}, command: resume], expect: {status: completed}}
