# Each test fails, and only as its marks say.
process: ../shop.yaml
always: "true"
tests:
  - steps: [&place {send: place, with: {id: 1}}] # fails: always was never checked, because no instance ended
  - steps: [*place, advance: 1w]
    always: succeeded("stock.release") == 0 # fails: always does not hold when instance 1 ends | succeeded("stock.release") == 0 | status is "faulted", succeeded("stock.release") is 1
  - steps: [*place, {send: place, with: {id: 2}}, {command: terminate, instance: 2}, advance: 1w]
    always: fault != null # fails: always does not hold when instance 2 ends | fault != null | fault is null, status is "terminated"
  - steps: [*place, advance: 1w]
    always: succeeded("stock." + "free") == 0 # fails: always cannot be computed when instance 1 ends: the process never invokes "stock.free"
  - steps: [*place, advance: 1w]
    always: status # fails: always cannot be computed when instance 1 ends: the condition
  - steps: [*place, command: retry] # fails: the command was refused: instance "1": retry is not allowed: the instance is waiting
  - steps: [command: cancel] # fails: there is no instance to cancel
  - steps: [{command: cancel, instance: 3}] # fails: the command was refused: instance "3"
  - steps: [*place, {send: place, with: {id: 2}}, command: cancel] # fails: there are 2 instances, so say which to cancel
  - steps: [{send: place, with: "${1 / 0}"}] # fails: the value cannot be computed
  - steps: [advance: "${-1}h"] # fails: -1h is negative
  - steps: [advance: "${1 / 0}h"] # fails: the value cannot be computed
  - now: ${"soon"} # fails: the text "soon" is not a time
  - partners: {stock.reserve: {reply: "${message.sku}"}} # fails: the answer to call 1 of stock.reserve cannot be computed
    steps: [*place]
    expect: {status: faulted}
