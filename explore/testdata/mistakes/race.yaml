# The mistake: the alarm still runs while a payment that came in time is being captured.
segno: 1
process: invoice
partners: {bank: , stock: }
correlationSets:
  byOrder: {place: message.id, pay: message.id}
do:
  - {receive: place, createInstance: true, correlate: byOrder}
  - scope: payment
    eventHandlers:
      - onAlarm: 3d
        do: [invoke: stock.release, exit]
    do:
      - {receive: pay, correlate: byOrder}
      - invoke: bank.capture
