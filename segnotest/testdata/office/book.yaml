segno: 1
process: book
partners: {ledger: }
do:
  - {invoke: ledger.book, with: "${input}", compensationHandler: [invoke: ledger.cancel]}
