# A fault in an event handler stops the body and answers the request.
process:
  segno: 1
  process: event-fault
  eventHandlers: [{onEvent: m, do: [throw: x, reply: m]}]
  do: [wait: 1h]
tests:
  - {name: event fault, steps: [{send: m, instance: 1}], expect: {fault: x, replies: [{to: m, fault: x}]}}
