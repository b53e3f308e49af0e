segno: 1
process: everything
description: Has every shape.
suppressJoinFailure: true
operations:
  note:
partners: {bank: , mail: }
variables: {n: 0, items: [1, 2]}
do:
  - task: approve
    candidates: managers
    timeout: 3d
    eventHandlers:
      - onAlarm: 1d
        do:
          - send: mail.remind
    faultHandlers:
      - catch: timeout
        do: [exit]
  - scope: book
    atomic: true
    do:
      - assign: {n: 1}
      - milestone: booked
    compensationHandler:
      - assign: {n: 0}
      - log: 予約を取り消しました。お客様への返金は三営業日以内に行われます。ご迷惑をおかけして申し訳ございません。
  - forEach: item
    in: ${items}
    parallel: true
    do:
      - call: everything
    faultHandlers:
      - catchAll:
          - compensate
  - join: race
    flow:
      - wait: 1h
      - repeatUntil: n > 3
        do:
          - invoke: bank.WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW
            faultHandlers:
              - catch: a
                do: [rethrow]
              - catch: b
                do: []
              - catchAll:
                  - log: '<script>alert("x")</script> & `more` #1; $$x$$ direction LR'
  - links: [low, high, risky, fine]
    flow:
      - receive: note
        correlate: instance
        sources: {low: n < 10000, high: n >= 10000}
      - invoke: bank.assess
        targets: [low]
        sources: {risky: n > 5, fine: n <= 5}
      - switch:
          - when: n == 1
            do: [empty]
        targets: [fine]
      - wait: 1s
        targets: [high, risky]
        joinCondition: high or risky
  - scope: last
    terminationHandler:
      - log: stopped
    do:
      - forEach: i
        from: 1
        to: 3
        do:
          - switch:
              - when: i == 2
                do:
                  - throw: two
