# Refused: bare nested.
segno: 1
process: bare-nested
partners: {p: }
do:
  - invoke: p.a
    with:
      id: input.lines[0].id   # error: ${
