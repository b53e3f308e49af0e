# A request stays open while its instance is suspended at an undo.
process:
  segno: 1
  process: suspended-request
  partners: {p: }
  do: [{receive: o, createInstance: true}, {invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x, reply: o]
tests:
  - {name: suspended request, partners: {p.ua: [fault: bad, reply: 1]}, steps: [send: o, expect: {replies: []}, command: retry], expect: {replies: [{to: o, fault: x}]}}
