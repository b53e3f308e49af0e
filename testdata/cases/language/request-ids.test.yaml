# A repeated request is answered as the first was, for seven days.
process:
  segno: 1
  process: request-ids
  operations: {o: {id: message.id}}
  do: [{receive: o, createInstance: true, into: m}, wait: 1s, {reply: o, with: "${m.v}"}]
tests:
  - {name: while open, steps: [{send: o, with: {id: 1, v: a}}, {send: o, with: {id: 1, v: b}}, advance: 1s], expect: {status: completed, replies: [{to: o, with: a}, {to: o, with: a}]}}
  - {name: eight days on, steps: [{send: o, with: {id: 1, v: a}}, advance: 8d, {send: o, with: {id: 1, v: b}}, advance: 1s], expect: {replies: [{to: o, with: a}, {to: o, with: b}]}}
  - {name: a fault, steps: [{send: o, with: {id: 1}}, advance: 1s, {send: o, with: {id: 1, v: b}}], expect: {replies: [{to: o, fault: selectionFailure}, {to: o, fault: selectionFailure}]}}
  - {name: no id, steps: [{send: o, with: {v: 1}}], expect: {replies: [{to: o, fault: invalidMessage}]}}
