# A termination handler with no compensate replaces the default undo.
process:
  segno: 1
  process: termination-forgets-undo
  partners: {p: }
  do:
    - scope:
      timeout: 1s
      do:
        - scope:
          terminationHandler: [log: stopped]
          do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]
tests:
  - {name: termination forgets undo, steps: [advance: 1m], expect: {calls: [p.a]}}
