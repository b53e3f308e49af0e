# A condition that cannot be computed refuses the message; a false one ignores it.
process:
  segno: 1
  process: when-faults
  operations: {o: {when: message.t == "a"}}
  do: [{receive: o, createInstance: true}, reply: o]
tests:
  - {name: fails, steps: [{send: o, with: {}}], expect: {unconsumed: [{to: o, fate: refused}]}}
  - {name: false, steps: [{send: o, with: {t: b}}], expect: {unconsumed: [{to: o, fate: ignored}]}}
