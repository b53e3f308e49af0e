# A fault that is written to may have other keys.
segno: 1
process: fault-assigned
partners: {p: }
faultHandlers:
  - catchAll:
      - assign: {fault.seen: true}
      - log: ${fault.seen}
do: [empty]
