# After needs all of its activities.
process:
  segno: 1
  process: after-skipped
  partners: {p: }
  do:
    - flow:
        - switch: [{when: "false", do: [{empty: , name: x}]}]
        - {empty: , name: y}
        - {invoke: p.a, after: [x, y]}
tests:
  - {name: after skipped, expect: {fault: joinFailure}}
