# Output that reads what a handled fault left unset.
process:
  segno: 1
  process: output-after-handler
  partners: {p: }
  output: ${r}
  faultHandlers: [catchAll: [empty]]
  do: [{invoke: p.a, into: r}]
tests:
  - {name: output after handler, partners: {p.a: [fault: x]}, expect: {status: faulted, fault: uninitializedVariable}}
