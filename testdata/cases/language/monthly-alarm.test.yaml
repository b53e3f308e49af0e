# Periods count from the first firing.
process:
  segno: 1
  process: monthly-alarm
  partners: {p: }
  eventHandlers: [{onAlarm: {until: 2030-01-31, repeatEvery: P1M}, do: [{invoke: p.t, with: "${now()}"}]}]
  do: [wait: 95d]
tests:
  - {name: monthly alarm, steps: [advance: 100d], expect: {calls: [{to: p.t, with: "2030-01-31T00:00:00Z"}, {to: p.t, with: "2030-02-28T00:00:00Z"}, {to: p.t, with: "2030-03-31T00:00:00Z"}]}}
