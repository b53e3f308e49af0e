segno: 1
process: callback
partners:
  work:
correlationSets:
  byOrder:
    work.next: message
    pay: message.order
output: ${n}
do:
  - {invoke: work.next, with: "${input}", into: n, correlate: {byOrder: initiate}}
  - {receive: pay, into: payment, correlate: byOrder}
  - {invoke: work.next, with: "${n + payment.amount}", into: n}
