# Refused: loop handler forgets.
segno: 1
process: loop-handler-forgets
partners: {p: }
do:
  - forEach: i
    in: [1]
    faultHandlers:
      - catchAll: [empty]   # error: compensate
    do: [{invoke: p.a, compensationHandler: [empty]}]
