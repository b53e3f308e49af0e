# Refused: compensate in event.
segno: 1
process: compensate-in-event
eventHandlers:
  - onAlarm: 1s
    do: [compensate]   # error: handler
do: [empty]
