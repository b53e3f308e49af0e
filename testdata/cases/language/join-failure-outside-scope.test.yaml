# A scope's join failure is not its own handlers' to catch.
process:
  segno: 1
  process: join-failure-outside-scope
  do:
    - flow:
        - {empty: , sources: {a: false}}
        - {scope: , targets: [a], faultHandlers: [catchAll: [empty]], do: [empty]}
      links: [a]
tests:
  - {name: join failure outside scope, expect: {fault: joinFailure}}
