segno: 1
process: link-cycles
do:
  - flow:
      - {empty: , targets: [self], sources: [self]}
    links: [self]   # error: cycle
  - flow:
      - sequence:
          - {empty: , targets: [back]}
          - {empty: , sources: [back]}
    links: [back]   # error: cycle
  - flow:
      - sequence: [{empty: , targets: [down]}]
        sources: [down]
      - sequence: [{empty: , sources: [up]}]
        targets: [up]
    links: [down, up]   # error: "down" makes a cycle && "up" makes a cycle
  - flow:
      - scope:
        retry: {attempts: 2}
        do:
          - {empty: , sources: [held]}
          - {empty: , targets: [answer]}
      - {empty: , targets: [held], sources: [answer]}
    links: [held, answer]   # error: held and answer make a cycle
  - flow:
      - scope:
        isolated: true
        do:
          - {empty: , sources: [out]}
          - {empty: , targets: [entry]}
      - {empty: , targets: [out], sources: [entry]}
    links: [out, entry]   # error: cycle
  - flow:
      - scope:
        faultHandlers:
          - catchAll: [{empty: , sources: [failed]}]
        do: [{empty: , targets: [go]}]
      - {empty: , targets: [failed], sources: [go]}
    links: [failed, go]   # error: cycle
  - flow:
      - {empty: , name: a, after: [b]}   # error: cycle
      - {empty: , name: b, after: [a]}
