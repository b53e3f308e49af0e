segno: 1
process: microflow
durable: false
onFault: propagate
uses: [used/approval.yaml]
partners: {p: }
do:
  - {pick: [{onMessage: ask, do: [empty]}, {onMessage: tell, do: [empty]}], createInstance: true}
  - {invoke: p.x, timeout: 1s, retry: {attempts: 2, delay: 0s}, compensationHandler: [invoke: p.undo]}
  - {decide: approval, into: approver}
  - {reply: ask, with: "${approver}"}
