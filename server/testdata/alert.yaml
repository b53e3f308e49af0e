segno: 1
process: alert
durable: false
operations: {reading: {when: message > 100}}
partners: {bank: }
do:
  - {receive: reading, createInstance: true, into: value}
  - {invoke: bank.pay, with: "${value}"}
