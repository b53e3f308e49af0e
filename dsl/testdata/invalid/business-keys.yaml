segno: 1
process: business-keys
onFault: stop   # error: must be propagate or suspend
partners: {p: }
correlationSets: {s: {p.x: message.id}}
do:
  - send: p   # error: send must be PARTNER.OP
  - send: q.x   # error: unknown partner
  - {send: p.x, into: answer}   # error: cannot stand on a send
  - {send: p.x, compensationHandler: [empty]}   # error: cannot stand on a send
  - {send: p.y, correlate: s}   # error: has no key for "p.y"
  - {send: p.x, at: nowhere}   # error: must be a URL
  - {flow: [empty], join: first}   # error: must be all, any or race
  - {sequence: [empty], join: any}   # error: it may stand on a flow
  - {call: business-keys, autonomy: pear}   # error: must be child or peer
  - {call: business-keys, detach: true}   # error: detach needs autonomy: peer
  - {call: business-keys, autonomy: peer, detach: true, timeout: 1s}   # error: does not wait
  - {call: business-keys, autonomy: peer, detach: true, retry: {attempts: 2}}   # error: does not wait
  - {call: "${input}"}   # error: cannot be computed
  - {call: business-keys, into: request, compensationHandler: [empty]}   # error: in this call's compensationHandler
  - {milestone: }   # error: must be a name
  - {milestone: paid, into: x}   # error: cannot stand on a milestone
  - scope: forgets
    faultHandlers: [catchAll: [empty]]   # error: the child process that is called on line 25 would never undo
    do: [call: business-keys, empty]
  - scope: nothing-can-fail-after-it
    faultHandlers: [catchAll: [empty]]
    do: [empty, call: business-keys]
  - scope: peer
    faultHandlers: [catchAll: [compensate: other]]   # error: is a call with no compensationHandler
    do: [{call: business-keys, autonomy: peer, name: other}]
