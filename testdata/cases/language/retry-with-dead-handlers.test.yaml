# A retried scope restarts its alarms.
process:
  segno: 1
  process: retry-with-dead-handlers
  partners: {p: }
  do:
    - scope:
      retry: {attempts: 2, on: x}
      eventHandlers: [{onAlarm: 5s, do: [invoke: p.t, throw: x]}]
      do: [wait: 1m]
tests:
  - {name: retry with dead handlers, steps: [advance: 1h], expect: {fault: x, elapsed: 11s, calls: [p.t, p.t]}}
