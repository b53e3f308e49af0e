# Unusual but valid: empty handler.
segno: 1
process: empty-handler
faultHandlers: [catchAll: []]
do: [empty]
