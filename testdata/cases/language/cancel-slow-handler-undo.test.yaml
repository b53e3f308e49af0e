# Cancel during the process handler's compensate runs each undo once.
process:
  segno: 1
  process: cancel-slow-handler-undo
  partners: {p: }
  faultHandlers: [catchAll: [compensate]]
  do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, {invoke: p.b, compensationHandler: [wait: 1m, invoke: p.ub]}, throw: x]
tests:
  - {name: cancel slow handler undo, steps: [command: cancel, advance: 1h], expect: {calls: [p.a, p.b, p.ub, p.ua]}}
