# Unusual but valid: link into retry.
segno: 1
process: link-into-retry
do:
  - flow: [{empty: , sources: [a]}, {scope: , retry: {attempts: 2}, do: [{empty: , targets: [a]}]}]
    links: [a]
