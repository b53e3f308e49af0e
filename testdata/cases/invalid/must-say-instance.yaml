# Refused: must say instance.
segno: 1
process: must-say-instance
correlationSets: {k: {o: message, m: message}}
do:
  - {receive: o, createInstance: true, correlate: k}
  - receive: m   # error: correlate: instance
