# Cancel during a fault handler of the process ends it as cancelled.
process:
  segno: 1
  process: cancel-handled-undo
  faultHandlers: [catchAll: [wait: 1m]]
  do: [throw: x]
tests:
  - {name: cancel handled undo, steps: [command: cancel, advance: 1h], expect: {status: cancelled}}
