segno: 1
process: shop
timeZone: Europe/Berlin
namespaces: {s: "urn:example:shop", alias: "urn:example:shop"}
constants: {open: 1}
partners:
  stock: {http: "${env.SHOP_STOCK_THAT_IS_NOT_SET}"}
  mail: {mock: {confirm: [fault: mockWasUsed]}}
  unused:
correlationSets:
  byOrder: {place: message.id, pay: message.id}
variables: {result: null}
output: ${result}
do:
  - {receive: place, createInstance: true, into: order, correlate: byOrder}
  - invoke: stock.reserve
    with: ${order.id}
    into: hold
    timeout: 10s
    compensationHandler:
      - {invoke: stock.release, with: "${hold}"}
  - reply: place
    with: ${hold}
  - pick:
      - onMessage: pay
        into: payment
        correlate: byOrder
        do:
          - assign: {result: "${payment.note ?? null}"}
          - invoke: mail.confirm
      - onAlarm: 3d
        do:
          - {throw: "s:unpaid", message: too late, with: {days: 3}}
