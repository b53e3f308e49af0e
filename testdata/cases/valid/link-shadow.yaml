# Unusual but valid: link shadow.
segno: 1
process: link-shadow
do:
  - flow:
      - {empty: , sources: [a]}
      - {flow: [{empty: , sources: [a]}, {empty: , targets: [a]}], links: [a], targets: [a]}
    links: [a]
