segno: 1
process: every-key
description: Uses each key of the language at least once.
language: expr
namespaces: {po: "urn:example:po", order: "urn:example:po"}
constants:
  limit: 5000
  double: ${limit * 2}
  days: 2
timeZone: UTC
undo: safe
uses: [used/leg.yaml, used/approval.yaml]
durable: true
onFault: propagate
sharedKeys: false
exitOnStandardFault: false
suppressJoinFailure: false
operations:
  place:
    reply: true
    schema: {type: object, required: [id]}
    hold: ${days}d
    id: message.event
    when: message.total < limit
  unused:
partners:
  stock: {http: "http://localhost:9001"}
  billing:
variables: {total: 0, receipt: , nothing: null, next: "${total + 1}"}
messageExchanges: [first]
correlationSets:
  byOrder:
    place: message.id
    place.reply: message.id
    pay: xpath(message, "/po:payment/@order")
    status: message.id
    stock.reserve: message.id
    stock.reserve.response: message.id
output: ${total}
faultHandlers:
  - catch: [order:late, timeout]
    when: fault.data != nil
    keep: true
    do: [log: "${fault.name}"]
  - catchAll: [compensate, rethrow]
    keep: false
eventHandlers:
  - onEvent: status
    into: query
    correlate: byOrder
    messageExchange: first
    do: [{reply: status, fault: po:busy, messageExchange: first}]
  - onAlarm: {for: 1d, repeatEvery: 2d}
    do: [empty]
  - onAlarm: {until: 2031-05-06}
    do: [exit]
  - onAlarm: {repeatEvery: 1h}
    do: [empty]
do:
  - receive: place
    createInstance: true
    into: order
    correlate: {byOrder: initiate}
    messageExchange: first
  - {reply: place, with: "${instance.id}", correlate: [byOrder], messageExchange: first}
  - invoke: stock.reserve
    name: reserve
    description: Holds the goods.
    with: ${order}
    into: hold
    timeout: 10s
    retry: {attempts: 5, delay: 3s, factor: 1.5, maxDelay: 1m, on: unavailable}
    correlate: byOrder
    correlateResponse: byOrder
    faultHandlers: [{catch: rejected, do: [empty]}]
    compensationHandler: [{invoke: stock.release, with: ["${request}", "${hold}"]}]
  - assign: [{total: 1}, {total: "${total + 1}", order.note: paid}]
  - flow:
      - {empty: , name: a, sources: {small: total < limit, always: }}
      - {wait: {for: 1s}, name: b, targets: [small], joinCondition: small}
      - {wait: {until: "${now()}"}, targets: always, after: [b], suppressJoinFailure: true}
    links: [small, always]
  - switch:
      - {when: true, do: [{sequence: []}]}
      - otherwise: [{throw: order:late, with: 1, message: too late}]
  - {while: false, do: []}
  - {repeatUntil: "${total > 0}", do: [empty]}
  - {forEach: line, in: "${order.lines}", parallel: true, collect: "${line.qty}", into: quantities}
  - forEach: i
    from: 1
    to: ${limit}
    parallel: 2
    completeAfter: 1
    successfulOnly: true
    faultHandlers: [catchAll: [empty]]
    do: [log: "${i}"]
  - pick:
      - {onAlarm: 3d, do: [empty]}
      - {onMessage: pay, into: payment, correlate: instance, messageExchange: first, do: [empty]}
    createInstance: false
  - scope: payment
    variables: {total: "${total}"}
    correlationSets:
      byOrder: {pay: [message.a, message.b]}
    messageExchanges: [second]
    isolated: true
    final: false
    timeout: ${days}h
    retry: {attempts: "${days}"}
    faultHandlers: [catchAll: [empty]]
    eventHandlers: [{onAlarm: 1h, do: [empty]}]
    compensationHandler: [compensate]
    terminationHandler: [compensate: ]
    do: [{invoke: billing.book, into: receipt}]
  - {flow: [empty, wait: 1s], join: race}
  - scope: batch
    atomic: true
    onFault: suspend
    do:
      - {send: stock.reserve, with: 1, at: "https://example.org/stock", timeout: 1s, correlate: byOrder}
      - {milestone: sent, with: {total: "${total}"}}
      - {decide: approval, with: "${total}", into: approver}
      - {call: leg, autonomy: peer, detach: true, into: started}
  - call: leg
    with: ${total}
    into: booked
    autonomy: child
    timeout: 1h
    retry: {attempts: 2}
    onFault: suspend
    faultHandlers: [catchAll: [empty]]
    compensationHandler: [log: ["${request}", "${booked}"]]
  - task: approve
    with: ${total}
    into: verdict
    candidates: [ann, "${receipt.owner}"]
    exclude: bob
    escalate: {after: 2d, to: managers}
    schema: {type: object, required: [approved]}
    timeout: 5d
    onFault: suspend
    eventHandlers: [{onAlarm: {repeatEvery: 1d}, do: [log: "${task.url}"]}]
    faultHandlers: [{catch: timeout, do: [log: "${task.id}"]}]
    compensationHandler: [log: ["${task.id}", "${verdict.by}"]]
