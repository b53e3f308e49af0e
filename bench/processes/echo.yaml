segno: 1
process: echo
do:
  - {receive: ask, createInstance: true}
  - {reply: ask, with: "${input}"}
