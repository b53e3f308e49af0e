segno: 1
decision: approval
rules: [{then: nobody}]
