# Refused: bad date.
segno: 1
process: bad-date
do:
  - wait: {until: 2030-02-30}   # error: time
