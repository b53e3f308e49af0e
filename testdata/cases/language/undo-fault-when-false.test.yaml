# A handler whose when is false does not catch a failed undo.
process:
  segno: 1
  process: undo-fault-when-false
  partners: {p: }
  do:
    - scope:
      faultHandlers: [{catch: bad, when: fault.data == 1, keep: true, do: [invoke: p.caught]}]
      do:
        - scope:
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, throw: x]
tests:
  - {name: when true, partners: {p.ua: [{fault: bad, with: 1}]}, expect: {status: completed}}
  - {name: when false, partners: {p.ua: [{fault: bad, with: 2}]}, expect: {status: suspended}}
