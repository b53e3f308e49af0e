decision: ../office/rate.yaml
tests:
  - {input: 5, expect: {output: high}} # fails: output differs: expected "high", but it is "low" | "high" | "low", by the rows [1]
  - {input: 5, expect: {rows: []}} # fails: rows differs at rows[0]: 1 was not expected
  - {input: 5, expect: {fault: noMatchingRule}} # fails: expected the fault noMatchingRule, but there is none
  - {input: -1, expect: {rows: []}} # fails: expected no fault, but the fault is noMatchingRule
