# An event handler and a receive for one message conflict.
process:
  segno: 1
  process: event-and-receive
  eventHandlers: [{onEvent: m, do: [empty]}]
  do: [receive: m]
tests:
  - {name: event and receive, steps: [{send: m, instance: 1}], expect: {fault: conflictingReceive}}
