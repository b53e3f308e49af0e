# Each part comes close to a rule without breaking it.
segno: 1
process: near the rules
partners: {p: , q: {}}
constants: {limit: 1}
variables: {count: 0, first: 1, shared: }
correlationSets:
  id: {open: message.id, order.created: message.id, spare: message.id, p.later: message.id}
faultHandlers:
eventHandlers:
do:
  - scope: starts
    do:
      - flow:
          - {receive: open, createInstance: true, correlate: id, into: request, name: opened}
          - pick: [{onMessage: order.created, correlate: id, do: [empty]}]
            createInstance: true
          - {log: opened, after: opened}
  - log: ${later}
  - {invoke: p.x, into: later}
  - {invoke: p.x, into: later}
  - {scope: , do: [{invoke: p.x, into: own}, {invoke: p.x, into: shared}]}
  - {scope: , variables: {limit: 2, later: 3}, do: [{invoke: p.x, into: own}, assign: {limit: 3}]}
  - {forEach: instance, in: [1], do: [{invoke: p.x, into: instance}]}
  - invoke: p.x
    into: ticket
    faultHandlers: [catchAll: [empty]]
    compensationHandler: [{invoke: p.undo, into: ticket}]
  - scope: sealed
    faultHandlers: [catchAll: [empty]]
    do:
      - {scope: , final: true, do: [{invoke: p.x, compensationHandler: [empty]}]}
  - scope: named
    name: alias
    faultHandlers:
      - {catch: a, when: fault.data == 1, do: [compensate: each]}
      - {catch: a, do: [{scope: , do: [compensate: inLoop, rethrow]}]}
      - {catch: [a, b], do: [compensate: inEvent, compensate: second]}
    eventHandlers:
      - {onAlarm: 1h, do: [{scope: inEvent, do: [empty]}]}
    do:
      - forEach: i
        name: each
        in: []
        do: [{invoke: p.x, name: inLoop, compensationHandler: [empty]}]
      - {scope: first, name: second, do: [empty]}
      - {scope: twin, do: [empty]}
  - flow:
      - scope:
        faultHandlers: [catchAll: [{empty: , sources: [failed]}]]
        terminationHandler: [{empty: , sources: [stopped]}]
        do: [empty]
      - {empty: , targets: [failed, stopped]}
      - {while: false, do: [empty], sources: [looped]}
      - while: false
        targets: [looped]
        do:
          - flow: [{empty: , sources: [looped]}, {empty: , targets: [looped]}]
            links: [looped]
      - sequence: [{empty: , sources: [forward]}, {empty: , targets: [forward]}]
    links: [failed, stopped, looped, forward]
  - flow: [{empty: , name: twin}, {empty: , name: twin, after: twin}]
  - {throw: 404, name: 7}
