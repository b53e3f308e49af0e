# A scope in a loop starts each round with its into unset.
process:
  segno: 1
  process: stale-into
  partners: {p: }
  variables: {n: 0}
  do:
    - while: n < 2
      do:
        - assign: {n: "${n + 1}"}
        - scope:
          do: [switch: [{when: n == 1, do: [{invoke: p.a, into: x}]}], log: "${x}"]
tests:
  - {name: stale into, expect: {fault: uninitializedVariable}}
