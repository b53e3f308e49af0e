segno: 1
process: saga5
partners:
  work:
output: ${n}
do:
  - {invoke: work.next, with: "${input}", into: n}
  - {invoke: work.next, with: "${n}", into: n}
  - {invoke: work.next, with: "${n}", into: n}
  - {invoke: work.next, with: "${n}", into: n}
  - {invoke: work.next, with: "${n}", into: n}
