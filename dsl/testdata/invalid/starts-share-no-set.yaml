segno: 1
process: starts-share-no-set
correlationSets:
  left: {a: message.id}
  right: {b: message.id}
do:
  - flow:
      - {receive: a, createInstance: true, correlate: left}
      - {receive: b, createInstance: true, correlate: right}   # error: share
