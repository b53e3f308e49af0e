# Refused: yes is text.
segno: 1
process: yes-is-text
do:
  - {receive: o, createInstance: yes}   # error: true
