# A handler that undoes one scope and rethrows leaves the other.
process:
  segno: 1
  process: partial-then-rethrow
  partners: {p: }
  do:
    - scope:
      faultHandlers: [catchAll: [compensate: b, rethrow]]
      do:
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - {invoke: p.b, name: b, compensationHandler: [invoke: p.ub]}
        - throw: x
tests:
  - {name: partial then rethrow, expect: {fault: x, calls: [p.a, p.b, p.ub]}}
