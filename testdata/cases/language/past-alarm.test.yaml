# A past deadline fires once, now.
process:
  segno: 1
  process: past-alarm
  partners: {p: }
  eventHandlers: [{onAlarm: {until: "2020-01-01T00:30:00Z", repeatEvery: 1h}, do: [{invoke: p.t, with: "${now()}"}]}]
  do: [wait: 100m]
tests:
  - {name: past alarm, steps: [advance: 1d], expect: {calls: [{to: p.t, with: "2030-01-01T00:00:00Z"}, {to: p.t, with: "2030-01-01T01:00:00Z"}]}}
