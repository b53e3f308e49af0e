# A compensation handler that faults undoes the scopes it completed.
process:
  segno: 1
  process: undo-partial-handler
  partners: {p: }
  faultHandlers: [{catch: bad, keep: true, do: [empty]}]
  do:
    - scope:
      do:
        - scope:
          compensationHandler: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: bad]
          do: [empty]
        - throw: x
tests:
  - {name: undo partial handler, expect: {status: completed, calls: [p.a, p.ua]}}
