process: ../shop.yaml
descripton: x # error: did you mean "description"
tests:
  - name: no check # error: neither expect nor always
    steps: [{send: place}]
  - expct: {status: waiting} # error: did you mean "expect"
  - expect: {} # error: expect is empty
  - expect: # error: expect is empty
  - expect: completed # error: expect must be a map
  - just text # error: a test must be a map
  - always: [] # error: always is empty
  - always: succeeded("stock.reserv") == 1 # error: did you mean "stock.reserve"
  - always: status != "complete" # error: did you mean "completed"
  - always: outptu == 1 # error: did you mean "output"
  - input: 1 # error: is started by a message
    now: tomorrow # error: is not a time
    name: [a] # error: expected the name of a test
    partners:
      stock.reserv: [reply: 1] # error: did you mean "stock.reserve"
      stok.reserve: [reply: 1] # error: did you mean "stock.reserve"
      stock: [reply: 1] # error: PARTNER.OP
      stock.release: [replay: 1] # error: did you mean "reply"
      mail.confirm: [reply: message.id] # error: reads as an expression
      mail: {confirm: [reply: 1]} # error: given twice
    steps:
      - send: plcae # error: did you mean "place"
      - sned: place # error: did you mean "send"
      - {send: place, wiht: 1} # error: did you mean "with"
      - {send: place, with: "${open}"} # error: open
      - {send: place, instance: 0} # error: an instance's id
      - {send: place, advance: 1s} # error: a step does one thing
      - with: 1 # error: the step does nothing
      - retry # error: a step must be a map
      - advance: 5 # error: is not a duration
      - advance: -1s # error: is negative
      - advance: ${nothing} # error: nothing
      - command: rety # error: did you mean "retry"
      - {complete: approval, by: ann} # error: there is no task "approval"
      - expect: {calls: } # error: calls must be a list
    expect:
      status: complete # error: did you mean "completed"
      elapsed: long # error: is not a duration
      fault: {data: 1} # error: a fault needs its name
      outptu: 1 # error: did you mean "output"
      instances: [{stauts: waiting}] # error: did you mean "status"
      calls:
        - stock.audit # error: the process never invokes "stock.audit"
        - {with: 1} # error: needs the key to
        - {to: stock.reserve, fate: dead} # error: unknown key "fate"
      replies: [pay] # error: never replies to pay
      unconsumed:
        - {to: pay, fate: refuse} # error: did you mean "refused"
        - {to: pay, fate: consumed} # error: a consumed message
