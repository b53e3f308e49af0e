segno: 1
decision: approval
description: Who must approve an expense in Zürich.
hitPolicy: first
timeZone: Europe/Zurich
constants: {limit: 5000}
inputs:
  amount: input.amount
  kind: input.kind
  spent: time(input.date)
  budget: input.budget ?? 0
rules:
  - name: last year
    description: Those books are closed.
    when: {spent: "< 2030-01-01"}
    then: {by: finance}
  - when: {amount: "<= 100", kind: not(gift)}
    then: {by: nobody}
  - when: {amount: "(100..${limit}]", kind: [travel, café]}
    and: amount <= budget
    then: {by: lead, left: "${budget - amount}"}
  - name: large
    when: amount > limit
    then: {by: director}
default: {by: manager}
