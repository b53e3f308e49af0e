segno: 1
process: stuck
durable: false
partners: {bank: }
do:
  - {receive: ask, createInstance: true}
  - {while: "true", do: [{invoke: bank.pay, with: 1}]}
  - reply: ask
