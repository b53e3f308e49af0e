description: Each way in which a test may be written.
process: ../shop.yaml
always: status != "completed" || succeeded("stock.release") == 0
tests:
  - name: calls and replies in each form
    description: A name, or a map with more or less of what happened.
    partners:
      stock.reserve: [reply: open, {fault: "alias:soldOut", with: {left: 0}}, {reply: late, takes: 10s}, {reply: }]
      stock.audit: [reply: never invoked]
      unused.anything: {reply: 1}
    steps:
      - {send: place, with: {id: 1}, description: reserved}
      - {send: place, with: {id: 2}}
      - {send: place, with: {id: 3}}
      - expect: {calls: [stock.reserve, stock.reserve, {to: stock.reserve, fault: null}]}
      - advance: 10s
      - {send: place, with: {id: 4}}
      - send: place
      - expect:
          calls: [stock.reserve, {to: stock.reserve, fault: "s:soldOut", with: 2}, {to: stock.reserve}, stock.reserve]
          replies: [place, place, {to: place}, {to: place, fault: null}, place]
    expect:
      instances: [waiting, {fault: "alias:soldOut"}, {status: faulted, elapsed: 10s}, {}]
      calls:
        - {to: stock.reserve, with: 1.0}
        - {to: stock.reserve, fault: "alias:soldOut", with: {left: 0}}
        - {to: stock.reserve, fault: timeout}
        - {to: stock.reserve, fault: null, with: 4}
      replies:
        - {to: place, with: open}
        - {to: place, fault: "s:soldOut", with: {left: 0}}
        - {to: place, fault: timeout}
        - {to: place, with: null}
        - {to: place, fault: invalidMessage}
      unconsumed: {to: place, fate: refused, fault: invalidMessage}

  - name: unconsumed messages are in the order sent, whatever their fates
    steps:
      - {send: pay, with: {id: 1}}
      - advance: 25h
      - &refused {send: pay}
      - *refused
      - *refused
      - *refused
      - *refused
      - *refused
      - *refused
      - {send: pay, with: {id: 2}}
      - {send: pay, with: {id: 3}, instance: 9}
    expect:
      instances: []
      unconsumed: [{to: pay, fate: dead}, pay, pay, pay, pay, pay, pay, {to: pay}, {to: pay, fate: held, with: {id: 2}}, {to: pay, fault: noInstance}]

  - name: the process's own bindings are not used
    partners:
      stock: {reserve: [reply: "h${message}"]}
    steps: [{send: place, with: {id: 7}}, {send: pay, with: {id: 7}, instance: "1"}]
    expect: {status: completed, fault: null, output: null, elapsed: 0, replies: {to: place, with: h7}}
    always: [fault == null, output == null, succeeded("mail.confirm") == 1]

  - name: a day may be the calendar's
    now: 2030-03-30 12:00
    steps:
      - {send: place, with: {id: 1}}
      - advance: 70h59m59s
      - expect: {status: waiting}
      - advance: ${1}s
      - expect: {elapsed: 71h}
    expect: {elapsed: 3d, fault: {name: "s:unpaid", message: too late, data: {days: 3}}}
    always: fault == "s:unpaid" && succeeded("stock.release") == 1

  - name: or it may be 24 hours
    now: 2030-03-30T12:00:00+01:00
    steps: [{send: place, with: {id: 1}}, advance: 24h, {send: pay, with: {id: 1}}]
    expect: {elapsed: 1d}

  - name: values
    steps:
      - {send: place, with: {id: 1}}
      - advance: ${time("2030-01-02T00:00:00Z") - now()}
      - send: pay
        with:
          id: 1
          note: {at: "${now()}", for: '${duration("90s")}', text: "$${x}", sum: "${1 + 1}", xml: {$xml: '<s:a k="1"/>'}}
    expect:
      output: {at: 2030-01-02T00:00:00Z, for: PT1M30S, text: "$${x}", sum: 2.00, xml: {$xml: '<a xmlns="urn:example:shop" k="${1}"/>'}}

  - name: a command goes to the instance that is named, or to the one that has not ended
    steps:
      - {send: place, with: {id: 1}}
      - {send: place, with: {id: 2}}
      - {command: terminate, instance: 2}
      - command: cancel
    expect:
      instances: [cancelled, terminated]
      calls: [stock.reserve, stock.reserve, stock.release]

  - name: always counts the answers of each instance apart
    partners: {stock.reserve: [reply: a, fault: soldOut, reply: b]}
    steps: [{send: place, with: {id: 1}}, {send: place, with: {id: 2}}, {send: place, with: {id: 3}}, advance: 3d]
    always: 'succeeded("stock.reserve") == (fault == "soldOut" ? 0 : 1)'

  - steps: [{send: place, with: {id: 1}}, {send: pay, with: {id: 1}}]
