# A request left open by a process-level handler gets missingReply.
process:
  segno: 1
  process: handled-but-unanswered
  faultHandlers: [catchAll: [empty]]
  do: [{receive: o, createInstance: true}, throw: x, reply: o]
tests:
  - {name: handled but unanswered, steps: [send: o], expect: {replies: [{to: o, fault: missingReply}]}}
