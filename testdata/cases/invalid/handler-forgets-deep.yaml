# Refused: handler forgets deep.
segno: 1
process: handler-forgets-deep
partners: {p: }
do:
  - scope:
    faultHandlers:
      - catch: x   # error: keep
        do: [rethrow]
    do: [{while: "true", do: [{invoke: p.a, compensationHandler: [empty]}]}]
