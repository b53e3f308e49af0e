# Termination handlers run inside out.
process:
  segno: 1
  process: termination-inner-first
  partners: {p: }
  do:
    - scope:
      timeout: 1s
      terminationHandler: [invoke: p.never]
      do:
        - scope:
          terminationHandler: [invoke: p.outer]
          do: [{scope: , terminationHandler: [wait: 1s, invoke: p.inner], do: [wait: 1h]}]
tests:
  - {name: termination inner first, steps: [advance: 1m], expect: {fault: timeout, calls: [p.inner, p.outer]}}
