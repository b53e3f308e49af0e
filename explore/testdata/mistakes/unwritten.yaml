# The mistake: the label reads the price, which is there only if the rates answer before the address does.
segno: 1
process: parcel
partners: {rates: , addresses: , printer: }
do:
  - flow:
      - {invoke: rates.quote, into: price}
      - sequence:
          - {invoke: addresses.check, into: address}
          - invoke: printer.label
            with: {to: "${address}", postage: "${price}"}
