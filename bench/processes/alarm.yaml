segno: 1
process: alarm
do:
  - wait: {until: "${input}"}
