# Unusual but valid: fault nested.
segno: 1
process: fault-nested
faultHandlers: [catchAll: [{scope: , faultHandlers: [catchAll: [compensate, rethrow]], do: [compensate]}]]
do: [empty]
