people: {ann: {groups: [clerks]}, bob: {groups: [clerks]}, eve: {groups: [clerks]}, boss: {groups: []}}
process:
  segno: 1
  process: approval
  partners: {p: }
  output: ${verdict}
  do:
    - task: approve
      candidates: ${input}
      exclude: eve
      into: verdict
      schema: {type: boolean}
      escalate: {after: 2d, to: boss}
      timeout: 3d
      eventHandlers: [{onAlarm: 1d, do: [{send: p.remind, with: "${task.id}"}]}]
      compensationHandler: [{invoke: p.revoke, with: "${verdict.by}"}]
tests:
  - name: who may complete it, and with what
    input: clerks
    steps:
      - {complete: approve, by: eve, with: true, refused: true}
      - {complete: approve, by: boss, with: true, refused: true}
      - {complete: approve, by: ann, with: maybe, refused: true}
      - {claim: approve, by: bob}
      - {complete: approve, by: ann, with: true, refused: true}
      - {release: approve, by: bob}
      - {complete: approve, by: ann, with: true}
    expect: {output: {by: ann, data: true}, tasks: []}
  - name: escalation adds a candidate and frees the claim
    input: clerks
    steps: [{claim: approve, by: bob}, advance: 2d, {complete: approve, by: boss, with: false}]
    expect: {output: {by: boss, data: false}, calls: [{to: p.remind, with: 1-1}]}
  - name: at its timeout it has expired, even while suspended
    input: clerks
    steps: [command: suspend, advance: 3d, {complete: approve, by: ann, with: true, refused: true}, command: resume]
    expect: {fault: timeout, tasks: []}
  - name: a completion keeps through a suspension
    input: clerks
    steps: [command: suspend, {complete: approve, by: ann, with: true}, advance: 9d, command: resume]
    expect: {output: {by: ann, data: true}, calls: []}
  - name: one that was never taken is compensated
    input: clerks
    steps: [command: suspend, {complete: approve, by: ann, with: true}, command: cancel]
    expect: {status: cancelled, calls: [{to: p.revoke, with: ann}]}
  - name: candidates that come to nothing are not everybody
    input: []
    expect: {fault: invalidExpressionValue, tasks: []}
