segno: 1
process: meter
operations: {reading: {when: message > 0}}
do:
  - {receive: reading, createInstance: true}
