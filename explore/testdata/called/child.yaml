segno: 1
process: child
partners: {p: }
output: ${seat}
do:
  - invoke: p.book
    into: seat
    compensationHandler: [invoke: p.cancel]
    faultHandlers: [{catch: timeout, do: []}]
