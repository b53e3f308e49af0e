segno: 1
process: steps
partners:
  work:
variables:
  n: 0
output: ${n}
do:
  - while: n < 1000
    do:
      - {invoke: work.next, with: "${n}", into: n}
