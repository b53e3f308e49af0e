# A fault in a scope's variables goes to its parent.
process:
  segno: 1
  process: initializer-fault
  partners: {p: }
  faultHandlers: [catchAll: [invoke: p.outer]]
  do:
    - {scope: , variables: {a: "${1 / input}"}, faultHandlers: [catchAll: [invoke: p.inner]], do: [empty]}
tests:
  - {name: initializer fault, input: 0, expect: {calls: [p.outer]}}
