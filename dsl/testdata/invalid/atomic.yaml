segno: 1
process: atomic
partners: {p: }
faultHandlers:
  - catchAll:
      - {scope: , atomic: true, do: [compensate]}   # error: work that was done outside
do:
  - scope: batch
    atomic: true
    timeout: 1s   # error: an atomic scope cannot have timeout
    eventHandlers: [{onEvent: stop, do: [empty]}]   # error: an atomic scope cannot have eventHandlers
    do:
      - invoke: p.x   # error: an invoke cannot stand in the atomic scope on line 8
      - receive: more   # error: a receive cannot stand in the atomic scope
      - pick: [{onMessage: more, do: [empty]}]   # error: a pick cannot stand
      - {while: true, do: [wait: 0s]}   # error: a wait cannot stand
      - task: approve   # error: a task cannot stand
      - call: atomic   # error: a call that is waited for
      - {call: atomic, autonomy: peer}   # error: a call that is waited for
      - {scope: , timeout: 1s, do: [empty]}   # error: a scope with timeout
      - {scope: , retry: {attempts: 2}, do: [empty]}   # error: a scope with retry
      - {scope: , eventHandlers: [{onAlarm: 1s, do: [empty]}], do: [empty]}   # error: a scope with eventHandlers
      - {forEach: i, in: [1], isolated: true, do: [empty]}   # error: an isolated scope
      - {scope: , atomic: true, faultHandlers: [catchAll: [invoke: p.x]], do: [empty]}   # error: in the atomic scope on line 8
  - flow:
      - {empty: , name: first}
      - {scope: , atomic: true, do: [{empty: , after: first}]}   # error: cannot enter the atomic scope
