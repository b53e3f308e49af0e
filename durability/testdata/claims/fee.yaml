segno: 1
process: fee
durable: false
partners: {bank: }
do: [{invoke: bank.fee, with: "${input}", retry: {attempts: 2, delay: 0s}}]
