# Unusual but valid: constant in key.
segno: 1
process: constant-in-key
constants: {pre: x}
operations: {o: {when: message.t == pre}}
correlationSets: {k: {o: "${pre + message.id}"}}
do: [{receive: o, createInstance: true, correlate: k}]
