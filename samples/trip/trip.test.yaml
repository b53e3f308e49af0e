process: trip.yaml
# A trip is paid for, or nothing of it stays booked.
always:
  - (status == "completed") == (succeeded("payments.charge") == 1)
  - succeeded("airline.book") - succeeded("airline.cancel") == succeeded("payments.charge")
  - succeeded("hotels.book") - succeeded("hotels.cancel") == succeeded("payments.charge")
  - succeeded("cars.book") - succeeded("cars.cancel") == succeeded("payments.charge")
tests:
  - name: all three are booked and paid for
    input: &rome {reference: TR-1, from: Paris, to: Rome, date: 2030-04-01, nights: 2}
    partners: &willing
      airline.book: [&flight {reply: {code: F1, number: SG 1, price: 100.10}}]
      hotels.book: [&hotel {reply: {code: H1, name: Aurora, price: 200.20}}]
      cars.book: [reply: {code: C1, model: Van, price: 50.05}]
    expect:
      status: completed
      output:
        trip: 2 nights in Rome from 2030-04-01
        flight: SG 1, booking F1
        hotel: Aurora, booking H1
        car: Van, booking C1
        paid: 350.35
      calls:
        - {to: airline.book, with: *rome}
        - {to: hotels.book, with: *rome}
        - {to: cars.book, with: *rome}
        - {to: payments.charge, with: {reference: TR-1, amount: 350.35}}

  - name: a busy partner is asked again, after longer each time
    partners:
      <<: *willing
      hotels.book: [fault: unavailable, fault: unavailable, *hotel]
    steps: [advance: 1m]
    expect:
      status: completed
      elapsed: 1250ms
      calls: [airline.book, hotels.book, hotels.book, hotels.book, cars.book, payments.charge]

  - name: with no flight there is nothing to undo
    partners:
      airline.book: [fault: soldOut]
    expect: {status: faulted, fault: soldOut, calls: [airline.book]}

  - name: with no car the hotel is cancelled, and then the flight
    partners:
      <<: *willing
      cars.book: [fault: soldOut]
    expect:
      status: faulted
      fault: soldOut
      calls: [airline.book, hotels.book, cars.book, {to: hotels.cancel, with: H1}, {to: airline.cancel, with: F1}]

  - name: a declined card cancels all three
    partners:
      <<: *willing
      payments.charge: [fault: declined]
    expect:
      status: faulted
      fault: declined
      calls:
        - airline.book
        - hotels.book
        - cars.book
        - payments.charge
        - {to: cars.cancel, with: C1}
        - {to: hotels.cancel, with: H1}
        - {to: airline.cancel, with: F1}

  - name: a flight confirmed too late is cancelled before it is booked again
    partners:
      <<: *willing
      airline.book: [{reply: {code: LATE, number: SG 1, price: 100.10}, takes: 45s}, *flight]
    steps: [advance: 1m]
    expect:
      status: completed
      calls: [airline.book, {to: airline.cancel, with: LATE}, airline.book, hotels.book, cars.book, payments.charge]

  - name: a hotel that never answers is left to the desk, and the flight is cancelled
    input: *rome
    partners:
      <<: *willing
      hotels.book: [{reply: null, takes: 1d}]
    steps: [advance: 1h]
    expect:
      status: faulted
      fault: timeout
      calls:
        - airline.book
        - hotels.book
        - hotels.book
        - hotels.book
        - {to: desk.investigate, with: {reference: TR-1, problem: scope hotel took longer than its timeout}}
        - airline.cancel

  - name: the flight is cancelled even if the desk cannot be told
    partners:
      <<: *willing
      hotels.book: [fault: unavailable]
      desk.investigate: [fault: rejected]
    steps: [advance: 1m]
    expect:
      status: faulted
      calls: [airline.book, hotels.book, hotels.book, hotels.book, desk.investigate, airline.cancel]

  - name: a cancellation that is turned down waits for an operator
    partners:
      <<: *willing
      cars.book: [fault: soldOut]
      hotels.cancel: [fault: rejected, reply: cancelled]
    steps:
      - expect: {status: suspended, calls: [airline.book, hotels.book, cars.book, hotels.cancel]}
      - command: retry
    expect:
      status: faulted
      fault: soldOut
      calls: [airline.book, hotels.book, cars.book, hotels.cancel, hotels.cancel, airline.cancel]

  - name: calling off the trip also cancels the booking under way
    partners:
      <<: *willing
      hotels.book: [{<<: *hotel, takes: 10s}]
    steps: [advance: 1s, command: cancel, advance: 1m]
    expect:
      status: cancelled
      calls: [airline.book, hotels.book, {to: hotels.cancel, with: H1}, {to: airline.cancel, with: F1}]
