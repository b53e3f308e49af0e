# A literal that duration, time or timezone cannot read.
segno: 1
process: literals
do:
  - log: ${duration("soon")}   # error: not a duration
  - log: ${duration(5)}   # error: not a duration
  - log: ${"2030-02-30" | time()}   # error: not a time
  - log: ${now().In(timezone("Europe/Berlim"))}   # error: time zone
  - log: ${timezone(1)}   # error: needs text
  - log: ${time()}   # error: 1 argument
