# A rethrow inside a scope of a handler raises the handler's fault.
process:
  segno: 1
  process: rethrow-in-nested-scope
  partners: {p: }
  faultHandlers: [{catch: x, do: [{invoke: p.h, with: "${fault}"}]}]
  do:
    - scope:
      faultHandlers:
        - catchAll:
            - {scope: , faultHandlers: [catchAll: [empty]], do: [throw: y]}
            - {scope: , do: [rethrow]}
      do: [{throw: x, with: {a: 1}, message: "n ${1 + 1}"}]
tests:
  - {name: rethrow in nested scope, expect: {calls: [{to: p.h, with: {name: x, message: n 2, data: {a: 1}}}]}}
