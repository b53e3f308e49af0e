segno: 1
process: after
do:
  - {empty: , name: before}
  - {empty: , after: before}   # error: inside one flow
  - flow:
      - {empty: , name: reserve}
      - {empty: , name: twin}
      - {empty: , name: twin}
      - {empty: , after: [reserv]}   # error: did you mean "reserve"
      - {empty: , after: [twin]}   # error: ambiguous
      - {empty: , after: [before]}   # error: inside one flow
      - {empty: , after: [reserve, reserve]}   # error: duplicate
      - {empty: , name: self, after: [self]}   # error: cycle
      - while: "false"
        do:
          - {empty: , after: [reserve]}   # error: loop
          - {empty: , name: round}   # error: loop
      - {empty: , after: [round]}
