# Unusual but valid: link out of retry.
segno: 1
process: link-out-of-retry
do:
  - flow: [{empty: , targets: [a]}, {scope: , retry: {attempts: 2}, do: [{empty: , sources: [a]}]}]
    links: [a]
