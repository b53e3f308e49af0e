# An event handler that does not reply raises missingReply.
process:
  segno: 1
  process: request-in-event-unanswered
  eventHandlers: [{onEvent: m, do: [switch: [{when: "false", do: [reply: m]}]]}]
  do: [wait: 1h]
tests:
  - {name: request in event unanswered, steps: [{send: m, instance: 1}], expect: {fault: missingReply, replies: [{to: m, fault: missingReply}]}}
