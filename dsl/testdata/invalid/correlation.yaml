segno: 1
process: correlation
partners: {stock: }
variables: {total: 0}
operations:
  open: {id: total}   # error: only message and constants
  note: {reply: false}
  cancle: {hold: 1h}   # error: did you mean "cancel"
  odd: 5   # error: must be empty or a map
correlationSets:
  byOrder:
    open: message.id
    pay: [message.id, message.part]   # error: same number of parts
    clsoe: message.id
    shipp: message.id   # error: did you mean "ship"
    bank.charge: message.id   # error: unknown partner "bank"
    open.response: message.id   # error: open.reply
    stock.reserve: total   # error: only message and constants
    spare: []   # error: expression over message
  hollow:   # error: at least one kind of message
  instance: {open: message.id}   # error: cannot be named instance
do:
  - {receive: open, createInstance: true, correlate: byOrder}
  - {receive: pay}   # error: correlate: instance
  - {receive: close, correlate: byOrder}   # error: no key for "close"
  - {receive: ship}
  - {receive: cancel}
  - {receive: note, correlate: hollow}
  - {receive: pay, correlate: byOrdre}   # error: did you mean "byOrder"
  - {receive: pay, correlate: {byOrder: yes}}   # error: initiate, match or join
  - {receive: pay, correlate: [byOrder, instance]}   # error: stands alone
  - {receive: pay, correlate: local}   # error: correlationSets
  - {receive: note, messageExchange: first}   # error: messageExchanges
  - {reply: open, correlate: byOrder}   # error: "open.reply"
  - {reply: open, correlate: instance}   # error: receiving activity
  - {reply: opne}   # error: did you mean "open"
  - {reply: note}   # error: reply: false
  - {invoke: stock.release, correlate: byOrder}   # error: "stock.release"
  - {invoke: stock.reserve, correlateResponse: byOrder}   # error: "stock.reserve.response"
  - pick:
      - {onMessage: pay, do: [empty]}   # error: correlate: instance
  - scope:
    correlationSets:
      local: {pay: message.id}
    messageExchanges: [first, first]   # error: duplicate
    eventHandlers:
      - {onEvent: pay, do: [empty]}   # error: correlate: instance
    do: [empty]
