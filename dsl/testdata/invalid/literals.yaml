segno: 1
process: literals
variables: {pause: 1s}
operations:
  a: {hold: soon}   # error: duration
  b: {hold: "${pause}"}   # error: constants
  c: {hold: "${now()}"}   # error: now()
  d: {hold: "${1 / 0}s"}   # error: cannot be computed
partners: {p: }
do:
  - wait: 5   # error: unit
  - wait: 2030-01-01T00:00:00Z   # error: {until: 2030-01-01T00:00:00Z}
  - wait: pause   # error: ${pause}
  - wait: {until: tomorrow}   # error: RFC 3339
  - wait: {until: 1h}   # error: {for: 1h}
  - wait: {for: 1h, until: 2030-01-01}   # error: not both
  - wait: {}   # error: for or until
  - wait:   # error: duration
  - wait: -1s   # error: duration
  - {invoke: p.x, timeout: 0s}   # error: longer than zero
  - {invoke: p.x, retry: 3}   # error: attempts
  - invoke: p.x
    retry:   # error: "attempts"
      delay: 1s
  - invoke: p.x
    retry:
      attempts: 0   # error: at least 1
      delay: long   # error: duration
      factor: 0   # error: positive number
      maxDelay: 10   # error: duration
      on: []   # error: at least one fault
  - {invoke: p.x, retry: {atempts: 2.5}}   # error: did you mean "attempts" && whole number
  - scope:
    eventHandlers:
      - {onAlarm: {repeatEvery: 0s}, do: [empty]}   # error: longer than zero
    do: [empty]
