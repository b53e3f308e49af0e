# A catchAll beyond a termination handler cannot catch its failed undo.
process:
  segno: 1
  process: undo-fails-in-termination-catchall
  partners: {p: }
  faultHandlers: [catchAll: [compensate]]
  do:
    - flow:
        - scope:
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]
        - sequence: [wait: 1s, throw: x]
tests:
  - {name: undo fails in termination catchall, partners: {p.ua: [fault: bad]}, steps: [advance: 2s], expect: {status: suspended}}
