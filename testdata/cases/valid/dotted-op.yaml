# Unusual but valid: dotted op.
segno: 1
process: dotted-op
do:
  - {receive: order.placed, createInstance: true}
