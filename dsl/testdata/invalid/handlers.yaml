segno: 1
process: handlers
partners: {p: }
do:
  - compensate   # error: fault handler
  - scope: outer
    faultHandlers:
      - catch: [a, b]
        do:
          - compensate: bok   # error: did you mean "book"
          - compensate: deep   # error: directly inside
          - compensate: plain   # error: no compensationHandler
          - compensate: pause   # error: not a scope
          - compensate: twin   # error: ambiguous
          - compensate: outer   # error: directly inside
      - catch: b   # error: already caught
        do: [compensate]
      - catch: c   # error: keep: true
        do: [rethrow]
      - catch: d   # error: compensate
        do:
          - scope:
            faultHandlers: [catchAll: [compensate]]
            do: [empty]
      - catch: e   # error: "do"
        keep: true
      - catchAll: [compensate]
      - catchAll: [compensate]   # error: unreachable
      - {catch: f, do: [compensate]}   # error: unreachable
    compensationHandler:
      - rethrow   # error: fault handler
    terminationHandler:
      - rethrow   # error: fault handler
    eventHandlers:
      - onAlarm: 1h
        do: [compensate]   # error: fault handler
    do:
      - {invoke: p.x, name: book, compensationHandler: [empty]}
      - {invoke: p.x, name: plain}
      - {wait: 1s, name: pause}
      - {scope: twin, do: [{scope: deep, do: [empty]}]}
      - {forEach: i, in: [1], do: [{scope: twin, do: [empty]}]}
  - forEach: i
    in: [1]
    faultHandlers:
      - catchAll: [empty]   # error: compensate
    do:
      - {scope: , do: [{scope: , compensationHandler: [empty], do: [empty]}]}
  - scope:
    final: true   # error: compensationHandler
    compensationHandler: [empty]
    do: [empty]
  - scope:
    isolated: true
    do:
      - scope:
        do:
          - scope:
            isolated: true   # error: inside another isolated scope
            do: [empty]
  - switch:
      - otherwise: [empty]   # error: last
      - {when: "true", do: [empty]}
  - pick:   # error: onMessage
      - {onAlarm: 1h, do: [empty]}
