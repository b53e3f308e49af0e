# Work done by event handlers is compensated with the scope's.
process:
  segno: 1
  process: event-work-undone
  partners: {p: }
  do:
    - scope:
      eventHandlers: [{onEvent: m, into: e, do: [{invoke: p.a, compensationHandler: [{invoke: p.u, with: "${e}"}]}]}]
      do: [wait: 1s]
    - throw: x
tests:
  - {name: event work undone, steps: [{send: m, instance: 1, with: 1}, {send: m, instance: 1, with: 2}, advance: 1m], expect: {calls: [p.a, p.a, {to: p.u, with: 2}, {to: p.u, with: 1}]}}
