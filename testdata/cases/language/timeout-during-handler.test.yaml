# A scope's timeout does not stop its own fault handler.
process:
  segno: 1
  process: timeout-during-handler
  partners: {p: }
  do:
    - scope:
      timeout: 10s
      faultHandlers: [{catch: x, do: [wait: 1m, invoke: p.h]}]
      do: [throw: x]
tests:
  - {name: timeout during handler, steps: [advance: 1h], expect: {status: completed, calls: [p.h]}}
