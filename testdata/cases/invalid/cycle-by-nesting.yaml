# Refused: cycle by nesting.
segno: 1
process: cycle-by-nesting
do:
  - flow:
      - {sequence: [{empty: , targets: [a]}], sources: [a]}
    links: [a]   # error: cycle
