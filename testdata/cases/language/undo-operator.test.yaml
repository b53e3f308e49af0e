# Operator commands on a failed undo.
process:
  segno: 1
  process: undo-operator
  partners: {p: }
  do:
    - {invoke: p.a, compensationHandler: [invoke: p.ua]}
    - {invoke: p.b, compensationHandler: [invoke: p.ub, invoke: p.ub2]}
    - throw: x
tests:
  - {name: skip goes on in the handler, partners: {p.ub: [fault: bad]}, steps: [command: skip], expect: {fault: x, calls: [p.a, p.b, p.ub, p.ub2, p.ua]}}
  - {name: fail, partners: {p.ub: [fault: bad]}, steps: [command: fail], expect: {status: faulted}}
  - {name: terminate, partners: {p.ub: [fault: bad]}, steps: [command: terminate], expect: {status: terminated, calls: [p.a, p.b, p.ub]}}
  - {name: retry twice, partners: {p.ub: [fault: bad, fault: bad, reply: 1]}, steps: [command: retry, expect: {status: suspended}, command: retry], expect: {fault: x, calls: [p.a, p.b, p.ub, p.ub, p.ub, p.ub2, p.ua]}}
