# Refused: cycle by sequence.
segno: 1
process: cycle-by-sequence
do:
  - flow:
      - sequence: [{empty: , targets: [a]}, {empty: , sources: [a]}]
    links: [a]   # error: cycle
