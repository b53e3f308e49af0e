# Books a trip through two processes of their own, and pays for it. If that fails, each undoes its own work.
#
#   go run ./cmd/segno run samples/package-trip/package-trip.yaml --input @samples/package-trip/lisbon.json
#   go run ./cmd/segno run samples/package-trip/package-trip.yaml --input @samples/package-trip/lisbon.json \
#     --bind samples/package-trip/declined.bindings.yaml
segno: 1
process: package-trip
uses: [flights.yaml, stay.yaml]

partners:
  card:

output: {flights: "${flights.codes}", hotel: "${stay.code}", paid: "${flights.price + stay.price}"}

do:
  - flow:
      - {call: flights, with: "${input}", into: flights}
      - {call: stay, with: "${input}", into: stay}
  - invoke: card.charge
    with: ${flights.price + stay.price}
