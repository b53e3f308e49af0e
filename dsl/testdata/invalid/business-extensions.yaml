segno: 1
process: business-extensions
onFault: suspend   # error: not supported by this version
partners: {p: }
do:
  - send: p.x   # error: not supported by this version
    with: 1
  - {call: other, into: result}   # error: not supported by this version
  - log: ${result}
  - task: approve   # error: not supported by this version
  - decide: policy   # error: not supported by this version
  - milestone: paid   # error: not supported by this version
  - {flow: [empty], join: race}   # error: not supported by this version
  - {scope: , atomic: true, do: [empty]}   # error: not supported by this version
  - {invoke: p.x, onFault: suspend}   # error: not supported by this version
