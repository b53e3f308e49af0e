# A fallback booked in a fault handler, and a later fault.
process:
  segno: 1
  process: handler-work-then-later-fault
  partners: {p: }
  do:
    - invoke: p.first
      faultHandlers: [catchAll: [{invoke: p.second, compensationHandler: [invoke: p.undoSecond]}]]
    - throw: y
tests:
  - {name: handler work then later fault, partners: {p.first: [fault: x]}, expect: {fault: y, calls: [p.first, p.second, p.undoSecond]}}
