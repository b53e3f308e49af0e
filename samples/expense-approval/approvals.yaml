# Who must approve an expense. A change here reaches the claims that are under way, too.
segno: 1
decision: approvals
inputs:
  amount: input.amount
  kind: input.kind
rules:
  - {name: petty,    when: {amount: "<= 50", kind: not(gift)}, then: []}
  - {name: gift,     when: {amount: "<= 50", kind: gift},      then: [managers]}
  - {name: ordinary, when: {amount: "(50..1000]"},             then: [managers]}
  - {name: large,    when: {amount: "> 1000"},                 then: [managers, finance]}
