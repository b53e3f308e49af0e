# Unusual but valid: link hyphen.
segno: 1
process: link-hyphen
do:
  - flow: [{empty: , sources: [a-b]}, {empty: , targets: [a-b]}]
    links: [a-b]
