# Refused: comment eats hole.
segno: 1
process: comment-eats-hole
do:
  - log: order #${input.id}   # error: quote
