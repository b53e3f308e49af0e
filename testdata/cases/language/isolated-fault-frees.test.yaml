# An isolated scope that is stopped frees the others.
process:
  segno: 1
  process: isolated-fault-frees
  partners: {p: }
  do:
    - flow:
        - {scope: , timeout: 5s, faultHandlers: [catchAll: [empty]], do: [{scope: , isolated: true, do: [wait: 1h]}]}
        - {scope: , timeout: 2s, faultHandlers: [catchAll: [empty]], do: [{scope: , isolated: true, do: [invoke: p.never]}]}
        - {scope: , isolated: true, do: [invoke: p.c]}
tests:
  - {name: isolated fault frees, steps: [advance: 1m], expect: {status: completed, elapsed: 5s, calls: [p.c]}}
