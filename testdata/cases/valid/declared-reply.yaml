# Unusual but valid: declared reply.
segno: 1
process: declared-reply
operations: {o: {reply: true}}
do: [{receive: o, createInstance: true}]
