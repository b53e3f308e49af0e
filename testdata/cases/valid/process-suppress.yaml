# Unusual but valid: process suppress.
segno: 1
process: process-suppress
suppressJoinFailure: true
messageExchanges: [a]
do: [empty]
