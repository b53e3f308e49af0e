# Unusual but valid: into message.
segno: 1
process: into-message
partners: {p: }
do: [{receive: o, createInstance: true, into: message}, {invoke: p.a, into: request}, log: "${message}${request}"]
