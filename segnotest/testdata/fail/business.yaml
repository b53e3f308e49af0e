process: ../office/claim.yaml
tests:
  - {input: 5, steps: [{complete: approve, by: eve, with: true, refused: false}], always: "true"} # fails: the step was refused: to complete the task approve is not allowed: its candidates are ["managers"], it excludes ["eve"]
  - {input: 5, steps: [{complete: approve, with: true, refused: true}]} # fails: the step was expected to be refused, but was not
  - {input: 5, steps: [{complete: approve, with: 1, refused: notAllowed}]} # fails: the step was expected to be refused with notAllowed, but it was with invalidMessage
  - {input: -1, steps: [claim: approve], always: "true"} # fails: the step was refused: to claim the task approve is not allowed: none is open
  - {input: 5, steps: [command: resend], always: "true"} # fails: the command was refused: to resend is not allowed: no message is dead
  - {input: 5, expect: {tasks: []}} # fails: task 1 was not expected
  - {input: 5, expect: {tasks: [{name: approve, assignee: ann}]}} # fails: task 1 differs at assignee: expected "ann", but it is null
  - {input: 5, expect: {milestones: [rated, rated]}} # fails: milestone 2 is missing: rated | [rated, rated] | [rated]
  - {input: 5, expect: {decisions: [{name: rate, rows: [2]}]}} # fails: decision 1 differs at rows[0]: expected 2, but it is 1
  - {input: 5, expect: {instances: [process: book]}} # fails: instance 1: process differs | book | claim
