# Work completed inside a fault handler that then fails is undone.
process:
  segno: 1
  process: scope-in-handler-undone
  partners: {p: }
  do:
    - scope:
      faultHandlers:
        - catchAll:
            - scope:
              do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: y]
      do: [throw: x]
tests:
  - {name: scope in handler undone, expect: {fault: y, calls: [p.a, p.ua]}}
