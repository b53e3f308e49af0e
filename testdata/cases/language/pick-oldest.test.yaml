# A pick takes the oldest waiting message, even against a past alarm.
process:
  segno: 1
  process: pick-oldest
  partners: {p: }
  do:
    - wait: 1s
    - pick:
        - {onAlarm: {until: 2001-01-01}, do: [invoke: p.alarm]}
        - {onMessage: a, do: [invoke: p.a]}
        - {onMessage: b, do: [invoke: p.b]}
tests:
  - {name: pick oldest, steps: [{send: b, instance: 1}, {send: a, instance: 1}, advance: 1s], expect: {calls: [p.b], unconsumed: [{to: a, fate: dead}]}}
