decision: {segno: 1, decision: any, rules: [then: 1]}
tests:
  - input: 1 # error: the test expects nothing
  - {input: 1, expect: {status: completed}} # error: unknown key "status"
