# Refused: local zone.
segno: 1
process: local-zone
timeZone: Local   # error: zone
do: [empty]
