# Only the last key may be new.
process:
  segno: 1
  process: assign-targets
  variables: {o: {l: [{q: 1}]}}
  output: ${o}
  do:
    - switch:
        - {when: input == 1, do: [assign: [{"o.l[0].q": 2}, {"o.l[0].q": "${o.l[0].q * 3}"}, {'o["a b"]': 1}]]}
        - {when: input == 2, do: [assign: {o.x.y: 1}]}
        - {when: input == 3, do: [assign: {"o.l[1]": 1}]}
        - {when: input == 4, do: [assign: {"o.l[-1].q": 5}]}
tests:
  - {name: repeat, input: 1, expect: {output: {l: [{q: 6}], a b: 1}}}
  - {name: middle key, input: 2, expect: {fault: selectionFailure}}
  - {name: past the end, input: 3, expect: {fault: selectionFailure}}
  - {name: from the end, input: 4, expect: {output: {l: [{q: 5}]}}}
