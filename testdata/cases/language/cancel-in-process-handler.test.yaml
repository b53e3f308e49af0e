# Cancel while the process's fault handler waits for a message.
process:
  segno: 1
  process: cancel-in-process-handler
  partners: {p: }
  faultHandlers: [catchAll: [receive: m, compensate]]
  do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
tests:
  - {name: cancel in process handler, steps: [command: cancel, advance: 1d], expect: {status: cancelled, calls: [p.a, p.ua]}}
