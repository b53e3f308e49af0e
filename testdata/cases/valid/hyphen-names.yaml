# Unusual but valid: hyphen names.
segno: 1
process: hyphen-names
partners: {my-svc: }
do:
  - {receive: order-placed, createInstance: true}
  - invoke: my-svc.get-item
  - throw: out-of-stock
