segno: 1
process: parcel
partners: {rates: , addresses: , printer: }
do:
  - flow:
      - {invoke: rates.quote, name: quote, into: price}
      - sequence:
          - {invoke: addresses.check, into: address}
          - invoke: printer.label
            after: [quote]
            with: {to: "${address}", postage: "${price}"}
