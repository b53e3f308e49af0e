segno: 1
process: claim
description: Books a claim, asks a person, and then pays it or undoes the booking.
uses: [booking.yaml, approvers.yaml]
partners: {bank: }
variables: {paid: false}
output: ${paid}
faultHandlers:
  - catch: refused
    do: [compensate]
do:
  - {receive: filed, createInstance: true, into: claim}
  - {milestone: filed, with: {id: "${claim}"}}
  - {call: booking, with: "${claim}"}
  - {decide: approvers, into: group}
  - {task: approve, with: "${claim}", candidates: "${group}", into: answer}
  - scope: payment
    atomic: true
    do:
      - assign: {paid: true}
      - {send: bank.debit, with: "${claim}"}
      - {milestone: paid, with: {id: "${claim}"}}
      - switch: [{when: "!answer.data", do: [throw: refused]}]
      - {send: bank.credit, with: "${claim}"}
