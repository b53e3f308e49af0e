segno: 1   # error: this is a decision table
decision: table
rules: [then: 1]
