decision: approvals.yaml
tests:
  - name: a small expense needs nobody
    input: {amount: 50, kind: meals}
    expect: {output: [], rows: [1]}
  - name: no gift goes unseen
    input: {amount: 5, kind: gift}
    expect: {output: [managers], rows: [2]}
  - name: the limit itself needs one approver
    input: {amount: 1000.00, kind: travel}
    expect: {output: [managers]}
  - name: a cent more needs two
    input: {amount: 1000.01, kind: travel}
    expect: {output: [managers, finance]}
  - name: an amount cannot be left out
    input: {amount: null, kind: travel}
    expect: {fault: invalidExpressionValue}
