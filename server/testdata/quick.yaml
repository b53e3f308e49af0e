segno: 1
process: quick
durable: false
partners: {bank: }
output: ${answer}
do:
  - {invoke: bank.pay, with: "${input}", into: answer}
