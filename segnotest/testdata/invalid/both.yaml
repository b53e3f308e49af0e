process:
  segno: 1
  process: broken
  namespaces: {s: "urn:example:shop"}
  do:
    - wiat: 1s # error: did you mean "wait"
tests:
  - input: {$xml: "<s:a/>"}
    expect: {status: done} # error: unknown status
