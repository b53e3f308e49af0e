# What a mishap in a handler leaves undone goes to the scope around it.
process:
  segno: 1
  process: undo-is-never-dropped
  partners: {p: }
  faultHandlers:
    - catch: caught
      do: [invoke: p.alert, compensate]
  do:
    - scope: order
      faultHandlers:
        - catch: notify
          do: [invoke: p.notify, compensate]
        - catch: partial
          do: [compensate: b, rethrow]
      do:
        - {invoke: p.a, compensationHandler: [invoke: p.undoA]}
        - {invoke: p.b, name: b, compensationHandler: [invoke: p.undoB]}
        - invoke: p.c
tests:
  - name: a handler fails before its compensate
    partners: {p.c: [fault: notify], p.notify: [fault: unavailable]}
    expect: {status: faulted, fault: unavailable, calls: [p.a, p.b, p.c, p.notify, p.undoB, p.undoA]}
  - name: a failed undo that is caught leaves the others to the catcher
    partners: {p.c: [fault: broke], p.undoB: [fault: caught]}
    expect: {status: completed, calls: [p.a, p.b, p.c, p.undoB, p.alert, p.undoA]}
  - name: a handler that rethrows has said what it wants undone
    partners: {p.c: [fault: partial]}
    expect: {status: faulted, fault: partial, calls: [p.a, p.b, p.c, p.undoB]}
  - name: an operator's fail lets the fault go
    partners: {p.c: [fault: broke], p.undoB: [fault: gone]}
    steps: [expect: {status: suspended}, command: fail]
    expect: {status: faulted, fault: gone, calls: [p.a, p.b, p.c, p.undoB]}
