# Refused: key uses variable.
segno: 1
process: key-uses-variable
variables: {v: 1}
correlationSets:
  k: {o: message.id + v}   # error: v
do: [{receive: o, createInstance: true, correlate: k}]
