# Refused: link out of loop.
segno: 1
process: link-out-of-loop
do:
  - flow:
      - {empty: , targets: [a]}
      - forEach: i
        in: [1]
        do:
          - {empty: , sources: [a]}   # error: loop
    links: [a]
