# Refused: zero period.
segno: 1
process: zero-period
eventHandlers:
  - {onAlarm: {repeatEvery: 0s}, do: [empty]}   # error: repeatEvery
do: [empty]
