# Undos of terminated iterations run one at a time, newest first.
process:
  segno: 1
  process: terminated-iterations-one-at-a-time
  partners: {p: }
  do:
    - flow:
        - {forEach: i, in: [1, 2], parallel: true, do: [wait: "${i}s", {invoke: p.a, with: "${i}", compensationHandler: [{invoke: p.u, with: "${i}"}]}, wait: 1h]}
        - sequence: [wait: 5s, throw: x]
tests:
  - {name: order, steps: [advance: 1m], expect: {calls: [p.a, p.a, {to: p.u, with: 2}, {to: p.u, with: 1}]}}
  - {name: time, partners: {p.u: [{reply: 1, takes: 10s}]}, steps: [advance: 1m], expect: {elapsed: 25s}}
