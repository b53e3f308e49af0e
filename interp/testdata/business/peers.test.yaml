# A peer is on its own, and a call's own handler stands in for a child's undo.
process:
  segno: 1
  process: peers
  uses: [leg.yaml]
  partners: {p: }
  do:
    - {call: leg, with: {name: detached, takes: 1d}, autonomy: peer, detach: true, into: started}
    - {call: leg, with: {name: peer}, autonomy: peer}
    - {call: leg, with: {name: replaced}, into: booked, compensationHandler: [{invoke: p.instead, with: "${booked}"}]}
    - {call: leg, with: {name: both}, compensationHandler: [compensate, {invoke: p.also, with: "${started.instance}"}]}
    - throw: stop
tests:
  - name: only what is asked for is undone
    expect:
      fault: stop
      calls: [p.book, p.book, p.book, p.book, {to: p.cancel, with: both}, {to: p.also, with: "2"}, {to: p.instead, with: replaced booked}]
