# Each test fails, and only as its marks say.
process: ../shop.yaml
tests:
  - steps: [&place {send: place, with: {id: 1}}]
    expect: {status: completed, output: 1} # fails: status differs | completed | waiting for the time 2030-01-04T00:00:00Z (line 24) and the message pay with the key byOrder=1 (line 24)
  - expect: {status: waiting} # fails: no instance has started | 1 instance | no instance
  - steps: [*place, {send: place, with: {id: 2}}]
    expect: {fault: null} # fails: there are 2 instances, so list what is expected of each under instances | 1 instance | 2 instances: [waiting, waiting]
  - steps: [*place]
    expect:
      output: null # fails: there is no output, because the instance has not completed
      elapsed: 0s # fails: there is no elapsed time, because the instance has not ended
      fault: late # fails: expected the fault late, but there is none
  - steps: [*place, advance: 1w]
    expect:
      fault: null # fails: expected no fault, but the fault is s:unpaid | no fault | s:unpaid: too late ({"days":3})
      elapsed: 1w # fails: elapsed differs | 7d | 3d
      output: null # fails: there is no output, because the instance has not completed
  - steps: [*place, advance: 1w]
    expect: {fault: unpaid} # fails: expected unpaid, but the fault is s:unpaid
  - steps: [*place, advance: 1w]
    expect: {fault: {name: "s:unpaid", data: {days: 4}}} # fails: fault differs at fault.data.days: expected 4, but it is 3
  - steps: [*place, {send: pay, with: {id: 1, note: {n: 7}}}]
    expect: {output: {n: "7"}} # fails: output differs at output.n: expected "7" (text), but it is 7 (a number) | {"n":"7"} | {"n":7}
  - steps: [*place]
    expect:
      instances: [] # fails: the number of instances differs | 0 instances | 1 instance: [waiting]
      calls: [] # fails: call 1 was not expected: {to: stock.reserve, with: 1} | [] | [stock.reserve]
      replies: [] # fails: reply 1 was not expected: {to: place, with: null}
      unconsumed: [pay] # fails: unconsumed message 1 is missing: pay | [pay] | []
  - steps: [*place, {send: place, with: {id: 2}}]
    expect:
      instances:
        - waiting
        - status: exited # fails: instance 2: status differs
      calls:
        - stock.reserve
        - {to: stock.reserve, with: 1} # fails: call 2: with differs: expected 1, but it is 2 | [stock.reserve, {to: stock.reserve, with: 1}] | [stock.reserve, {to: stock.reserve, with: 2}]
      replies: [{to: place, fault: soldOut}, place] # fails: reply 1: expected the fault soldOut, but there is none
  - partners: &soldOut {stock.reserve: {fault: soldOut, with: 0}}
    steps: [*place]
    expect:
      calls: [stock.release] # fails: call 1: expected stock.release, but it is stock.reserve
      replies: [{to: place, with: null}] # fails: reply 1: expected a value, but it is the fault soldOut (0)
  - partners: *soldOut
    steps: [*place]
    expect:
      calls: [{to: stock.reserve, fault: soldOut, with: 5}] # fails: call 1: with differs: expected 5, but it is 0
      replies: [{to: place, fault: soldOut, with: null}] # fails: reply 1: with differs: expected null, but it is 0
  - partners: {stock.reserve: {fault: soldOut, takes: 1s}}
    steps: [*place]
    expect: {calls: [{to: stock.reserve, fault: soldOut}]} # fails: call 1: expected the fault soldOut, but there is none
  - partners: {stock.reserve: {fault: soldOut, takes: 1m}}
    steps: [*place, advance: 1h]
    expect: {calls: [{to: stock.reserve, fault: soldOut}]} # fails: call 1: expected soldOut, but the fault is timeout
  - steps: [{send: pay, with: {id: 1}}]
    expect: {unconsumed: [{to: pay, fate: dead}]} # fails: unconsumed message 1: expected pay to be dead, but it is held
  - steps:
      - expect: {calls: [stock.reserve]} # fails: call 1 is missing: stock.reserve
      - *place
    expect: {status: exited}
