# A handler's own failed compensate suspends.
process:
  segno: 1
  process: undo-fails-catchall-rethrow
  partners: {p: }
  faultHandlers: [catchAll: [compensate, rethrow]]
  do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
tests:
  - {name: undo fails catchall rethrow, partners: {p.ua: [fault: bad, reply: 1]}, steps: [expect: {status: suspended}, command: retry], expect: {fault: x}}
