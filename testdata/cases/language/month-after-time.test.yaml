# A time with an offset gets its month in timeZone.
process:
  segno: 1
  process: month-after-time
  timeZone: Europe/Berlin
  output: ${time("2030-01-31T23:30:00Z") + duration("P1M") == time("2030-03-01T00:30:00")}
  do: [empty]
tests:
  - {name: month after time, expect: {output: true}}
