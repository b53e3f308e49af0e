# A link out of a dead path turns false only once the links into that path are known.
process:
  segno: 1
  process: dead-paths-keep-order
  partners: {p: }
  do:
    - flow:
        - {invoke: p.first, sources: [before]}
        - switch:
            - when: input
              do: [{invoke: p.middle, targets: [before], sources: [behind]}]
        - {invoke: p.last, targets: [behind], joinCondition: "true"}
      links: [before, behind]
tests:
  - name: taken
    input: true
    expect: {calls: [p.first, p.middle, p.last]}
  - name: dead
    input: false
    partners: {p.first: [{reply: 1, takes: 1m}]}
    steps: [expect: {calls: [p.first]}, advance: 1m]
    expect: {status: completed, calls: [p.first, p.last]}
