# Has an expense approved by as many people as a decision table asks for, and pays it.
#
#   go run ./cmd/segno run samples/expense-approval/expense-approval.yaml --input @samples/expense-approval/lunch.json
#   go run ./cmd/segno run samples/expense-approval/expense-approval.yaml --input @samples/expense-approval/conference.json --fast
segno: 1
process: expense-approval
uses: [approvals.yaml]

partners:
  mail:
  payroll:

variables:
  # Nobody approves an expense of their own, or one expense twice.
  involved: ["${input.employee}"]
  outcome: paid

output: {expense: "${input.id}", outcome: "${outcome}", approvers: "${involved[1:]}"}

do:
  - milestone: submitted
    with: {expense: "${input.id}", employee: "${input.employee}", amount: "${input.amount}"}
  - decide: approvals
    with: ${input}
    into: groups

  - forEach: group
    in: ${groups}
    do:
      - task: approve
        with: ${input}
        into: review
        candidates: ${group}
        exclude: ${involved}
        escalate: {after: 5d, to: directors}
        timeout: 14d
        schema:
          type: object
          required: [approved]
          properties:
            approved: {type: boolean}
            comment: {type: string}
        eventHandlers:
          - onAlarm: 2d
            do:
              - send: mail.remind
                with: {to: "${group}", expense: "${input.id}", link: "${task.url}"}
      - switch:
          - when: not review.data.approved
            do: [throw: declined]
      - assign:
          involved: ${concat(involved, [review.by])}

  - invoke: payroll.pay
    with: {employee: "${input.employee}", amount: "${input.amount}"}
    retry: {attempts: 5}
    onFault: suspend
  - milestone: paid
    with: {expense: "${input.id}"}

faultHandlers:
  - catch: [declined, timeout]
    when: len(involved) <= len(groups)
    do:
      - assign:
          outcome: '${fault.name == "declined" ? "declined" : "lapsed"}'
      - send: mail.tell
        with: {to: "${input.employee}", expense: "${input.id}", outcome: "${outcome}"}
