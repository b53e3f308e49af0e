# Books the flight out and the flight back.
segno: 1
process: flights

partners:
  airline:

output: {codes: "${map(seats, .code)}", price: "${sum(seats, .price)}"}

do:
  - forEach: leg
    in:
      - {from: "${input.from}", to: "${input.to}"}
      - {from: "${input.to}", to: "${input.from}"}
    collect: ${seat}
    into: seats
    do:
      - invoke: airline.book
        with: ${leg}
        into: seat
        compensationHandler:
          - invoke: airline.cancel
            with: ${seat.code}
