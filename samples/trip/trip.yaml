# Books a flight, a hotel and a car, and pays for them. If any step fails, the bookings before it are cancelled.
#
#   go run ./cmd/segno run samples/trip/trip.yaml
#   go run ./cmd/segno run samples/trip/trip.yaml --input @samples/trip/oslo.json
#   go run ./cmd/segno run samples/trip/trip.yaml --bind samples/trip/no-cars.bindings.yaml
segno: 1
process: trip

constants:
  # What is booked if there is no input.
  example: {reference: TR-1042, from: Berlin, to: Lisbon, date: 2030-05-06, nights: 3}

partners:
  airline:
  hotels:
  cars:
  payments:
  desk:

variables:
  trip: ${input ?? example}
  flight:
  hotel:
  car:
  total:

output:
  trip: ${trip.nights} nights in ${trip.to} from ${trip.date}
  flight: ${flight.number}, booking ${flight.code}
  hotel: ${hotel.name}, booking ${hotel.code}
  car: ${car.model}, booking ${car.code}
  paid: ${total}

do:
  # A booking that is confirmed after its scope's timeout is cancelled before the next attempt, so none is made twice.
  - scope: flight
    timeout: 30s
    retry: &briefly {attempts: 3, delay: 250ms, factor: 4, on: [timeout, unavailable]}
    do:
      - invoke: airline.book
        with: ${trip}
        into: flight
        compensationHandler:
          - invoke: airline.cancel
            with: ${flight.code}
            retry: &patiently {attempts: 10, delay: 5s, maxDelay: 10m}

  - scope: hotel
    timeout: 30s
    retry: *briefly
    do:
      - invoke: hotels.book
        with: ${trip}
        into: hotel
        compensationHandler:
          - invoke: hotels.cancel
            with: ${hotel.code}
            retry: *patiently

  - scope: car
    timeout: 30s
    retry: *briefly
    do:
      - invoke: cars.book
        with: ${trip}
        into: car
        compensationHandler:
          - invoke: cars.cancel
            with: ${car.code}
            retry: *patiently

  - assign:
      total: ${flight.price + hotel.price + car.price}
  - invoke: payments.charge
    with:
      reference: ${trip.reference}
      amount: ${total}
    timeout: 30s
    retry: *briefly

# Any other fault needs no handler: by default the bookings are cancelled, the last one first.
faultHandlers:
  # A partner that never answered may have acted all the same, and only a person can find out.
  - catch: [timeout, unavailable]
    do:
      - invoke: desk.investigate
        with:
          reference: ${trip.reference}
          problem: ${fault.message}
        retry: *briefly
      - compensate
      - rethrow
