# A retry undoes the attempt and resets the variables; handlers see the last failure.
process:
  segno: 1
  process: scope-retry
  partners: {p: }
  variables: {o: 0}
  output: ${o}
  do:
    - scope:
      variables: {v: 0}
      timeout: 10s
      retry: {attempts: 2}
      faultHandlers: [catchAll: [{invoke: p.h, with: "${fault.name}"}, compensate]]
      do:
        - assign: {v: "${v + 1}", o: "${o + v}"}
        - {invoke: p.a, compensationHandler: [invoke: p.ua]}
        - invoke: p.b
tests:
  - {name: two faults, partners: {p.b: [fault: one, fault: two]}, steps: [advance: 1h], expect: {output: 2, elapsed: 1s, calls: [p.a, p.b, p.ua, p.a, p.b, {to: p.h, with: two}, p.ua]}}
  - {name: timeout for each attempt, partners: {p.b: [{reply: 1, takes: 1m}]}, steps: [advance: 1h], expect: {elapsed: 21s}}
  - {name: failed undo between attempts, partners: {p.b: [fault: one], p.ua: [fault: bad]}, steps: [advance: 1h], expect: {status: suspended, calls: [p.a, p.b, p.ua]}}
