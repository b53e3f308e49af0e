# An invoke's handler may fill its into.
process:
  segno: 1
  process: invoke-handler-into
  partners: {p: }
  output: ${r}
  do: [{invoke: p.a, into: r, retry: {attempts: 2}, faultHandlers: [catchAll: [assign: {r: "${fault.data}"}]], compensationHandler: [invoke: p.u]}]
tests:
  - {name: invoke handler into, partners: {p.a: [{fault: unavailable, with: 1}, {fault: unavailable, with: 2}]}, steps: [advance: 1m], expect: {output: 2}}
