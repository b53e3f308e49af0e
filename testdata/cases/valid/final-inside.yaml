# Unusual but valid: final inside.
segno: 1
process: final-inside
partners: {p: }
faultHandlers: [catchAll: [compensate]]
do: [{scope: , final: true, do: [{invoke: p.a, compensationHandler: [empty]}]}]
