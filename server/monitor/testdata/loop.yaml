segno: 1
process: loop
variables: {i: 0}
do:
  - while: i < input
    do:
      - assign: {i: "${i + 1}"}
