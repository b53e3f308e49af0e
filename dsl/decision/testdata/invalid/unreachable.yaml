segno: 1
decision: unreachable
hitPolicy: first
inputs: {n: input.n, rush: input.rush}
rules:
  - {when: n > 0, then: 1}
  - {when: {n: "< 10"}, then: 1}
  - {when: {n: 5}, and: rush, then: 1} # error: row 3 can never be reached: whatever it matches is taken by row 2, such as n = 5
  - {when: {n: ">= 10", rush: true}, then: 1}
  - {when: {n: ">= 10", rush: false}, then: 1}
  - {when: {rush: [true, false]}, then: 1} # error: taken by rows 2, 4 and 5
  - {then: 1}
  - {then: 1} # error: row 8 can never be reached
