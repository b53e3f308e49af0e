# Cancel undoes, terminate does not, and a suspended instance keeps its timers.
process:
  segno: 1
  process: operator-commands
  partners: {p: }
  faultHandlers: [catchAll: [invoke: p.handler, compensate]]
  do:
    - {invoke: p.a, compensationHandler: [invoke: p.ua]}
    - scope:
      terminationHandler: [invoke: p.th]
      do: [wait: 1h, invoke: p.z]
tests:
  - {name: cancel, steps: [command: cancel], expect: {status: cancelled, calls: [p.a, p.th, p.ua]}}
  - {name: terminate, steps: [command: terminate], expect: {status: terminated, calls: [p.a]}}
  - {name: suspend, steps: [command: suspend, advance: 2h, expect: {status: suspended, calls: [p.a]}, command: resume], expect: {status: completed, elapsed: 2h}}
  - {name: cancel while suspended, steps: [command: suspend, command: cancel], expect: {status: cancelled, calls: [p.a, p.th, p.ua]}}
  - {name: cancel in flight, partners: {p.a: [{reply: 1, takes: 9s}]}, steps: [command: cancel, advance: 1m], expect: {status: cancelled, elapsed: 9s, calls: [p.a, p.ua]}}
  - {name: cancel with a failed undo, partners: {p.ua: [fault: bad, reply: 1]}, steps: [command: cancel, expect: {status: suspended}, command: retry], expect: {status: cancelled, calls: [p.a, p.th, p.ua, p.ua]}}
  - {name: answer while suspended, partners: {p.a: [{reply: 1, takes: 9s}]}, steps: [command: suspend, advance: 1m, command: resume, advance: 2h], expect: {status: completed, elapsed: 61m}}
