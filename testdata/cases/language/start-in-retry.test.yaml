# A request stays open across the attempts of a later scope.
process:
  segno: 1
  process: start-in-retry
  partners: {p: }
  do:
    - {receive: o, createInstance: true}
    - {scope: , retry: {attempts: 2}, do: [invoke: p.a, {reply: o, with: 1}]}
tests:
  - {name: start in retry, partners: {p.a: [fault: x, reply: 1]}, steps: [send: o, advance: 1m], expect: {replies: [{to: o, with: 1}]}}
