# Cancel undoes a scope whose termination handler fails.
process:
  segno: 1
  process: cancel-with-termination-failure
  partners: {p: }
  do:
    - scope:
      terminationHandler: [invoke: p.notify, compensate]
      do: [{invoke: p.a, compensationHandler: [invoke: p.ua]}, wait: 1h]
tests:
  - {name: cancel with termination failure, partners: {p.notify: [fault: unavailable]}, steps: [command: cancel], expect: {status: cancelled, calls: [p.a, p.notify, p.ua]}}
