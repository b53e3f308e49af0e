# Refused: late start.
segno: 1
process: late-start
partners: {p: }
do:
  - invoke: p.a
  - {receive: o, createInstance: true}   # error: createInstance
