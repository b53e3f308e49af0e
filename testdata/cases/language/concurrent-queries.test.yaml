# Each event answers its own request.
process:
  segno: 1
  process: concurrent-queries
  eventHandlers: [{onEvent: q, into: e, do: [wait: "${e}s", {reply: q, with: "${e}"}]}]
  do: [wait: 1m]
tests:
  - {name: out of order, steps: [{send: q, instance: 1, with: 5}, {send: q, instance: 1, with: 2}, advance: 1h], expect: {status: completed, replies: [{to: q, with: 2}, {to: q, with: 5}]}}
  - {name: cancelled, steps: [{send: q, instance: 1, with: 5}, command: cancel], expect: {replies: [{to: q, fault: cancelled}]}}
  - {name: terminated, steps: [{send: q, instance: 1, with: 5}, command: terminate], expect: {replies: [{to: q, fault: terminated}]}}
  - {name: not addressed, steps: [{send: q, with: 5}], expect: {unconsumed: [{to: q, fate: refused}]}}
  - {name: ended, steps: [advance: 1h, {send: q, instance: 1, with: 5}], expect: {replies: [{to: q, fault: noInstance}]}}
