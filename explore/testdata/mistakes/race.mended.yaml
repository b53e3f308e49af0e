segno: 1
process: invoice
partners: {bank: , stock: }
correlationSets:
  byOrder: {place: message.id, pay: message.id}
do:
  - {receive: place, createInstance: true, correlate: byOrder}
  - pick:
      - onMessage: pay
        correlate: byOrder
        do: [invoke: bank.capture]
      - onAlarm: 3d
        do: [invoke: stock.release, exit]
