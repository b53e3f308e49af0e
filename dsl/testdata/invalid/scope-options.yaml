segno: 1
process: scope-options
undo: sometimes   # error: safe or standard
eventHandlers:
  - onEvent: ping
    into: note
    variables:
      note: 1   # error: cannot have an initial value
    do: []
do:
  - opaque: check the credit   # error: still to be written
  - forEach: n
    in: [1]
    isolated: true
    variables:
      n: 2   # error: already declared
    do:
      - scope:
        isolated: true   # error: another isolated scope
        do: []
