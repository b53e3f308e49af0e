process: ../office/claim.yaml
always: 'succeeded("ledger.book") - succeeded("ledger.cancel") == (status == "completed" ? 1 : 0)'
tests:
  - name: with no people, only exclude holds
    input: 5
    steps:
      - {complete: approve, by: eve, with: true, refused: notAllowed}
      - {claim: approve, by: ann}
      - expect: {tasks: {name: approve, with: low, candidates: [managers], assignee: ann}}
      - {complete: approve, by: bob, with: true, refused: true}
      - release: approve
      - {complete: approve, by: bob, with: 1, refused: invalidMessage}
      - {complete: approve, by: bob, with: true}
      - {complete: approve, with: true, refused: true}
    expect: {instances: [{process: claim, output: bob}], tasks: [], calls: [ledger.book, mail.tell]}
  - name: with people, candidates do too
    input: 5
    people: {ann: {groups: [managers]}, bob: }
    steps:
      - {complete: approve, by: bob, with: true, refused: true}
      - {complete: approve, by: ann, with: true}
  - name: a retry with variables
    input: -1
    steps: [{command: retry, variables: {amount: 500}}]
    expect:
      decisions: [{name: rate, fault: noMatchingRule, rows: []}, {name: rate, output: high, rows: [2]}]
      milestones: [{name: rated, with: high}]
  - name: a skip with a result
    input: -1
    steps: [{command: skip, with: free}]
    expect: {milestones: [{name: rated, with: free}]}
  - name: a command finds the child that is suspended
    input: 5
    partners: {ledger.cancel: [fault: rejected, reply: ok]}
    steps: [command: cancel, {command: skip, instance: 1, refused: true}, command: retry]
    expect: {status: cancelled, calls: [ledger.book, ledger.cancel, ledger.cancel]}
  - name: a dead send is sent again
    input: 5
    partners: {mail.tell: [fault: rejected, reply: ok]}
    steps:
      - {complete: approve, with: true}
      - expect: {unconsumed: [{to: mail.tell, fate: dead, fault: rejected}]}
      - command: resend
    expect: {output: somebody, calls: [ledger.book, mail.tell, mail.tell], unconsumed: []}
  - name: a refusal leaves the task as it was
    input: 5
    steps:
      - {complete: approve, by: eve, with: true}
      - {complete: approve, by: bob, with: 1}
      - expect: {status: waiting, tasks: [approve]}
      - command: cancel
      - {complete: approve, by: bob, with: true}
    expect: {status: cancelled, tasks: []}
