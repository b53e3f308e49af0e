# Only a late success is undone, and before the fault handler.
process:
  segno: 1
  process: in-flight-outcomes
  partners: {p: }
  faultHandlers: [catchAll: [invoke: p.h, compensate]]
  do:
    - {invoke: p.z, compensationHandler: [invoke: p.uz]}
    - flow:
        - {invoke: p.a, timeout: 30s, retry: {attempts: 3}, compensationHandler: [invoke: p.ua]}
        - sequence: [wait: 500ms, throw: x]
tests:
  - {name: success, partners: {p.a: [{reply: 1, takes: 9s}]}, steps: [advance: 1h], expect: {elapsed: 9s, calls: [p.z, p.a, p.ua, p.h, p.uz]}}
  - {name: failure, partners: {p.a: [{fault: unavailable, takes: 9s}]}, steps: [advance: 1h], expect: {elapsed: 9s, calls: [p.z, p.a, p.h, p.uz]}}
  - {name: timeout, partners: {p.a: [{reply: 1, takes: 9m}]}, steps: [advance: 1h], expect: {elapsed: 30s, calls: [p.z, p.a, p.h, p.uz]}}
  - {name: between attempts, partners: {p.a: [fault: unavailable]}, steps: [advance: 1h], expect: {elapsed: 500ms, calls: [p.z, p.a, p.h, p.uz]}}
  - {name: late undo fails, partners: {p.a: [{reply: 1, takes: 9s}], p.ua: [fault: bad]}, steps: [advance: 1h], expect: {status: suspended}}
