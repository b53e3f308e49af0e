segno: 1
process: near-the-business-rules
partners: {p: }
faultHandlers: [catchAll: [compensate: again]]
do:
  - {call: near-the-business-rules, name: again}
  - scope: peers
    faultHandlers: [catchAll: [empty]]
    do: [{call: near-the-business-rules, autonomy: peer}]
  - forEach: task
    in: [{owner: ann}]
    do:
      - {task: review, candidates: "${task.owner}", exclude: [], eventHandlers: [{onAlarm: 1d, do: [log: "${task.url}"]}]}
  - flow:
      - {empty: , name: first}
      - scope: batch
        after: first
        atomic: true
        isolated: true
        retry: {attempts: 2}
        eventHandlers: []
        faultHandlers: [catchAll: [compensate, invoke: p.tell]]
        compensationHandler: [wait: 1s]
        do:
          - flow: [{send: p.one, name: inner}, {send: p.two, after: inner}]
          - {scope: , atomic: true, faultHandlers: [catchAll: [compensate]], do: [send: p.three]}
      - {empty: , after: inner}
