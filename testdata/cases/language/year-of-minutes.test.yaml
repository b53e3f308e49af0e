# A timer may fire for a long time.
process:
  segno: 1
  process: year-of-minutes
  variables: {n: 0}
  output: ${n}
  eventHandlers: [{onAlarm: {repeatEvery: 1m}, do: [assign: {n: "${n + 1}"}]}]
  do: [wait: 100d]
tests:
  - {name: year of minutes, steps: [advance: 101d], expect: {output: 143999}}
