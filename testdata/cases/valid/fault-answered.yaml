# A fault that is written to may have other keys.
segno: 1
process: fault-answered
partners: {p: }
faultHandlers:
  - catchAll:
      - {invoke: p.a, into: fault}
      - log: ${fault.seen}
do: [empty]
