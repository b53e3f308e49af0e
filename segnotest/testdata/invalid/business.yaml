process: ../office/claim.yaml
people: [ann] # error: people must be a map
tests:
  - steps:
      - complete: aprove # error: did you mean "approve"?
      - {command: cancel, variables: {amount: 1}} # error: only retry takes variables
      - {command: retry, variables: 1} # error: must be a map
      - {command: fail, with: 1} # error: only skip takes with
      - {command: retry, refused: maybe} # error: unknown refusal
      - publish: news # error: the process has no operation "news"
    expect:
      milestones: [paid] # error: there is no milestone "paid"
      decisions: [rows: [1]] # error: a decision needs its name
