segno: 1
process: search
durable: false
variables:
  n: 0
output: ${n}
do:
  - while: n < 10
    do:
      - assign:
          n: ${n + xpath(input, "count(//line[sku = 'A-777'])")}
