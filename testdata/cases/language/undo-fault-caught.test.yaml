# A fault from an undo that an outer handler catches does not suspend.
process:
  segno: 1
  process: undo-fault-caught
  partners: {p: }
  do:
    - scope:
      faultHandlers: [{catch: bad, keep: true, do: [invoke: p.caught]}]
      do:
        - scope:
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
tests:
  - {name: caught, partners: {p.ua: [fault: bad]}, expect: {status: completed, calls: [p.a, p.ua, p.caught]}}
  - {name: not caught, partners: {p.ua: [fault: worse]}, expect: {status: suspended}}
