# Undos behind a failed undo survive a catcher beside a running scope.
process:
  segno: 1
  process: undo-fault-plain-catcher
  partners: {p: }
  do:
    - scope:
      faultHandlers: [catchAll: [compensate]]
      do:
        - scope:
          do:
            - scope:
              do:
                - {invoke: p.a, compensationHandler: [invoke: p.ua]}
                - {invoke: p.b, compensationHandler: [invoke: p.ub]}
            - throw: x
tests:
  - {name: undo fault plain catcher, partners: {p.ub: [fault: bad]}, expect: {status: completed, calls: [p.a, p.b, p.ub, p.ua]}}
