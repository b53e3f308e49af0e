segno: 1
decision: delay
hitPolicy: collect
aggregate: max
rules:
  - then: 3d # error: max needs numbers, times or durations, not text
  - then: [1] # error: not a list
  - then: ${duration("3d")}
