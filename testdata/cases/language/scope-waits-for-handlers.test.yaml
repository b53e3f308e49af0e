# A scope waits for running handlers, and starts no new ones.
process:
  segno: 1
  process: scope-waits-for-handlers
  partners: {p: }
  do:
    - scope:
      eventHandlers: [{onAlarm: {repeatEvery: 4s}, do: [wait: 10s, invoke: p.t]}]
      do: [wait: 9s]
    - invoke: p.end
tests:
  - {name: scope waits for handlers, steps: [advance: 1h], expect: {elapsed: 18s, calls: [p.t, p.t, p.end]}}
