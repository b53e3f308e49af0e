# A time with no zone is in timeZone.
process:
  segno: 1
  process: until-bare-date
  timeZone: America/New_York
  do: [wait: {until: "${input}"}]
tests:
  - {name: date, input: 2030-01-02, steps: [advance: 3d], expect: {elapsed: 29h}}
  - {name: local, input: "2030-01-01T01:00:00", steps: [advance: 3d], expect: {elapsed: 6h}}
  - {name: far, input: "9999-12-31T23:59:59Z", steps: [advance: 3d], expect: {status: waiting}}
