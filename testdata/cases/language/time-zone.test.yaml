# Days are added in the process's zone, hours are not.
process:
  segno: 1
  process: time-zone
  timeZone: Europe/Berlin
  do: [wait: "${input}"]
tests:
  - {name: a day, now: 2030-03-30T12:00:00Z, input: 1d, steps: [advance: 3d], expect: {elapsed: 23h}}
  - {name: hours, now: 2030-03-30T12:00:00Z, input: 24h, steps: [advance: 3d], expect: {elapsed: 24h}}
  - {name: ISO, now: 2030-03-30T12:00:00Z, input: P1DT0.5S, steps: [advance: 3d], expect: {elapsed: 23h500ms}}
  - {name: weeks, input: P2W, steps: [advance: 30d], expect: {elapsed: 14d}}
  - {name: fraction of a day, input: 1.5d, steps: [advance: 30d], expect: {elapsed: 36h}}
  - {name: negative, input: -5s, expect: {status: completed}}
  - {name: nonsense, input: soon, expect: {fault: invalidExpressionValue}}
  - {name: a number, input: 5, expect: {fault: invalidExpressionValue}}
  - {name: centuries, input: P400Y, steps: [advance: 30d], expect: {status: waiting}}
