# An undo sees its own variables as they were and outer ones as they are.
process:
  segno: 1
  process: undo-snapshot
  partners: {p: }
  variables: {o: 1}
  do:
    - forEach: i
      in: [a, b]
      do:
        - scope:
          variables: {v: "${o}"}
          compensationHandler: [{invoke: p.u, with: "${i}${v}${o}"}]
          do: [assign: {o: "${o + 1}"}]
    - throw: x
tests:
  - {name: undo snapshot, expect: {calls: [{to: p.u, with: b23}, {to: p.u, with: a13}]}}
