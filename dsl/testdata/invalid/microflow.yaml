segno: 1
process: microflow
durable: false
onFault: suspend   # error: cannot have onFault: suspend
uses: [used/leg.yaml]
partners: {p: }
operations:
  ask: {id: message.id}   # error: an operation with an id
correlationSets: {s: {p.x: message.id}}   # error: cannot have correlationSets
eventHandlers: [{onAlarm: 1s, do: [empty]}]   # error: cannot have eventHandlers
do:
  - flow:
      - {receive: ask, createInstance: true}
      - {receive: tell, createInstance: true}   # error: a second start activity
  - receive: more   # error: a receive without createInstance
  - pick: [{onMessage: more, do: [empty]}]   # error: a pick without createInstance
  - wait: 0s   # error: a microflow (durable: false) cannot have a wait
  - call: leg   # error: can call only microflows
  - {call: leg, autonomy: peer, detach: true}   # error: can call only microflows
  - task: approve   # error: cannot have a task
  - send: p.x   # error: cannot have a send
  - milestone: paid   # error: cannot have a milestone
  - {invoke: p.x, retry: {attempts: 2}}   # error: a retry with a delay
  - {call: microflow, retry: {attempts: 2, delay: "${input}"}}   # error: a retry with a delay && cannot be called
  - {scope: , retry: {attempts: 2, delay: 1ms}, do: [empty]}   # error: a retry with a delay
  - {scope: , timeout: 1s, do: [empty]}   # error: a scope with a timeout
  - {invoke: p.x, onFault: suspend, compensationHandler: [empty]}   # error: cannot have onFault: suspend
