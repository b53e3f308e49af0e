segno: 1
process: starts-do-not-join
correlationSets:
  id: {a: message.id, b: message.id}
do:
  - flow:
      - {receive: a, createInstance: true, correlate: {id: initiate}}   # error: join
      - {receive: b, createInstance: true, correlate: id}
