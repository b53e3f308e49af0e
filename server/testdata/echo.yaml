segno: 1
process: echo
do:
  - pick:
      - onMessage: echo
        into: m
        do:
          - {reply: echo, with: "${m}"}
      - onMessage: slow
        into: m
        do:
          - wait: 1h
          - {reply: slow, with: "${m}"}
      - onMessage: deny
        into: m
        do:
          - {reply: deny, fault: duplicate, with: "${m}"}
    createInstance: true
