segno: 1
process: micro
durable: false
partners: {p: }
do: [invoke: p.look]
