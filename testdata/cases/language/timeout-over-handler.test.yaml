# An outer timeout lets an inner fault handler finish.
process:
  segno: 1
  process: timeout-over-handler
  do:
    - scope:
      timeout: 10s
      do: [{scope: , faultHandlers: [catchAll: [wait: 1h]], do: [throw: x]}]
tests:
  - {name: timeout over handler, steps: [advance: 2h], expect: {fault: timeout, elapsed: 1h}}
