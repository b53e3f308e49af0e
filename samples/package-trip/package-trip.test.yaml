process: package-trip.yaml
always: status == "completed" || succeeded("card.charge") == 0
tests:
  - name: both parts are booked and paid for
    input: &rome {from: Paris, to: Rome, nights: 2}
    partners: &willing
      airline.book: [{reply: {code: "to ${message.to}", price: 100.10}, takes: 1s}]
      hotels.book: [{reply: {code: H1, price: 200}, takes: 5s}]
    steps: [advance: 1m]
    expect:
      output: {flights: [to Rome, to Paris], hotel: H1, paid: 400.20}
      elapsed: 5s

  - name: a declined card undoes both children, though they have completed
    input: *rome
    partners:
      <<: *willing
      card.charge: [fault: declined]
    steps: [advance: 1m]
    expect:
      fault: declined
      calls:
        - airline.book
        - hotels.book
        - airline.book
        - card.charge
        - {to: hotels.cancel, with: H1}
        - {to: airline.cancel, with: to Paris}
        - {to: airline.cancel, with: to Rome}

  - name: a child's fault is its caller's
    input: *rome
    partners:
      <<: *willing
      hotels.book: [{fault: soldOut, takes: 5s}]
    steps: [advance: 1m]
    expect:
      fault: soldOut
      calls: [airline.book, hotels.book, airline.book, airline.cancel, airline.cancel]

  - name: calling off the trip stops the child that is under way
    input: *rome
    partners: *willing
    steps: [advance: 3s, command: cancel, advance: 1m]
    expect:
      status: cancelled
      calls: [airline.book, hotels.book, airline.book, hotels.cancel, airline.cancel, airline.cancel]
