# Refused: into hides.
segno: 1
process: into-hides
partners: {p: }
do:
  - {invoke: p.a, into: x}
  - scope:
    do:
      - {invoke: p.b, into: x}   # error: x
