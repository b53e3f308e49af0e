# Refused: link out of undo.
segno: 1
process: link-out-of-undo
do:
  - flow:
      - {empty: , targets: [a]}
      - scope:
        do: [empty]
        compensationHandler:
          - {empty: , sources: [a]}   # error: handler
    links: [a]
