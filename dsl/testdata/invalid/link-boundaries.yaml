segno: 1
process: link-boundaries
do:
  - flow:
      - {empty: , sources: [intoWhile, intoCatch, intoUndo, intoStop, intoEvent, intoIteration]}
      - {empty: , targets: [outOfRepeat]}
      - {empty: , targets: [outOfUndo]}
      - {empty: , targets: [outOfEvent]}
      - while: "false"
        do:
          - empty:
            targets: [intoWhile]   # error: while loop
          - {empty: , sources: [within]}   # error: declared by a flow inside it
          - {empty: , targets: [within]}   # error: declared by a flow inside it
      - repeatUntil: "true"
        do:
          - {empty: , sources: [outOfRepeat]}   # error: repeatUntil loop
      - forEach: i
        in: [1]
        do:
          - {empty: , targets: [intoIteration]}   # error: forEach loop
      - scope:
        faultHandlers:
          - catchAll:
              - {empty: , targets: [intoCatch]}   # error: fault handler
              - {empty: , sources: [backIn]}   # error: outside the handler's own scope
        compensationHandler:
          - {empty: , targets: [intoUndo]}   # error: compensation handler
          - {empty: , sources: [outOfUndo]}   # error: compensation handler
        terminationHandler:
          - {empty: , targets: [intoStop]}   # error: termination handler
        eventHandlers:
          - onAlarm: 1h
            do:
              - {empty: , targets: [intoEvent]}   # error: event handler
              - {empty: , sources: [outOfEvent]}   # error: event handler
        do:
          - {empty: , targets: [backIn]}
    links: [intoWhile, intoCatch, intoUndo, intoStop, intoEvent, intoIteration, outOfRepeat, outOfUndo, outOfEvent, within, backIn]
