# Books a room.
segno: 1
process: stay

partners:
  hotels:

output: ${room}

do:
  - invoke: hotels.book
    with: {city: "${input.to}", nights: "${input.nights}"}
    into: room
    compensationHandler:
      - invoke: hotels.cancel
        with: ${room.code}
