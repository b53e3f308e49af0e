# After a resume, a message that came before the alarm wins.
process:
  segno: 1
  process: suspended-order
  partners: {p: }
  do: [pick: [{onMessage: m, do: [invoke: p.m]}, {onAlarm: 1h, do: [invoke: p.late]}]]
tests:
  - {name: message first, steps: [command: suspend, {send: m, instance: 1}, advance: 2h, command: resume], expect: {calls: [p.m]}}
  - {name: alarm first, steps: [command: suspend, advance: 2h, {send: m, instance: 1}, command: resume], expect: {calls: [p.late]}}
