segno: 1
process: misplaced-keys
partners: {p: }
do:
  - receive: a
    timeout: 1h   # error: an invoke, a send, a call, a task or a scope
    correlateResponse: id   # error: an invoke
  - invoke: p.x
    terminationHandler: [empty]   # error: a scope
    createInstance: true   # error: a receive or a pick
    retries: {attempts: 2}   # error: did you mean "retry"
  - sequence: [empty]
    links: [a]   # error: a flow
  - wait: {for: 1h, repeatEvery: 1h}   # error: eventHandlers
  - pick:
      - onMessage: b
        createInstance: true   # error: a receive or a pick
        do: [empty]
      - onAlarm: {repeatEvery: 1h}   # error: eventHandlers
        do: [empty]
      - onEvent: c   # error: did you mean "onMessage"
        do: [empty]
  - scope:
    keep: true   # error: a catch in faultHandlers
    faultHandlers:
      - catchAll: [empty]
        when: "true"   # error: a catch in faultHandlers
    eventHandlers:
      - onMessage: d   # error: did you mean "onEvent"
        do: [empty]
      - catch: x   # error: faultHandlers
        do: [empty]
    steps: [empty]   # error: did you mean "do"
  - onAlarm: 1h   # error: a pick
    do: [empty]
  - switch:
      - when: "true"
        then: [empty]   # error: did you mean "do"
      - else: [empty]   # error: did you mean "otherwise"
