segno: 1
decision: rate
inputs: {amount: input}
rules:
  - {when: {amount: "[0..100]"}, then: low}
  - {when: {amount: "> 100"}, then: high}
