segno: 1
decision: approvers
rules: [then: managers]
