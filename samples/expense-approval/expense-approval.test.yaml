process: expense-approval.yaml
people:
  ann: {groups: [managers, finance]}
  bob: {groups: [finance]}
  dee: {groups: [directors]}
  eve: {groups: [managers]}
always: status != "completed" || (output.outcome == "paid") == (succeeded("payroll.pay") == 1)
tests:
  - name: a small expense is paid at once
    input: {id: 1, employee: eve, kind: meals, amount: 18.40}
    expect:
      output: {expense: 1, outcome: paid, approvers: []}
      decisions: [{name: approvals, rows: [1]}]
      milestones: [submitted, paid]

  - name: a large one needs two people, neither of them the employee
    input: &large {id: 2, employee: eve, kind: travel, amount: 2400}
    steps:
      - expect: {tasks: [{name: approve, candidates: [managers], with: *large}]}
      - {complete: approve, by: eve, with: &yes {approved: true}, refused: true}
      - {complete: approve, by: bob, with: *yes, refused: true}
      - {complete: approve, by: ann, with: *yes}
      - {complete: approve, by: ann, with: *yes, refused: true}
      - {complete: approve, by: bob, with: *yes}
    expect:
      output: {expense: 2, outcome: paid, approvers: [ann, bob]}
      calls: [{to: payroll.pay, with: {employee: eve, amount: 2400}}]

  - name: an answer must say yes or no
    input: *large
    steps:
      - {complete: approve, by: ann, with: {comment: hm}, refused: invalidMessage}
      - {complete: approve, by: ann, with: {approved: false}}
    expect:
      output: {expense: 2, outcome: declined, approvers: []}
      calls: [mail.tell]

  - name: the managers are reminded, and then a director may step in
    input: {id: 3, employee: eve, kind: travel, amount: 300}
    steps:
      - {claim: approve, by: ann}
      - advance: 2d
      - expect: {calls: [mail.remind]}
      - {complete: approve, by: dee, with: *yes, refused: true}
      - advance: 3d
      - {complete: approve, by: dee, with: *yes}
    expect:
      output: {expense: 3, outcome: paid, approvers: [dee]}

  - name: after two weeks the expense lapses
    input: *large
    steps: [advance: 14d]
    expect:
      output: {expense: 2, outcome: lapsed, approvers: []}
      tasks: []
      calls: [mail.remind, mail.tell]
