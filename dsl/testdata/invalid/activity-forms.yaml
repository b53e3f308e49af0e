segno: 1
process: activity-forms
partners: {p: }
do:
  - wait   # error: bare words
  - emtpy   # error: did you mean "empty"
  - wait:1s   # error: unknown activity
  - 42   # error: must be a map
  - [empty]   # error: must be a map
  - {}   # error: exactly one of the keys
  - {name: lonely}   # error: only name
  - invok: p.x   # error: did you mean "invoke"
    into: answer
  - log: ${answer}
  - sleep: 1s   # error: did you mean "wait"
  - frobnicate: p.x   # error: frobnicate
    into: lost
  - log: ${lost}
  - wait: 1s
    invoke: p.x   # error: both "wait" and "invoke"
    with: 1
  - exit: now   # error: takes no value
  - while: "true"   # error: "do"
  - scope: s   # error: "do"
  - scope:   # error: stand beside scope
      do: [empty]
  - sequence:   # error: list of activities
      wait: 1s
  - sequence:
    do: [empty]   # error: directly after sequence
  - flow: []   # error: at least one
  - switch: []   # error: at least one
  - assign: {}   # error: at least one
  - assign: [x]   # error: map from target to value
  - throw:   # error: must be a name
  - throw: ${input}   # error: cannot be computed
  - {empty: , name: "two\nlines"}   # error: one line
  - {empty: , name: ""}   # error: cannot be empty
  - {empty: , after: [[a]]}   # error: must be text
  - throw: "late:"   # error: after its prefix
  - throw: po:late   # error: namespaces
  - invoke: p   # error: PARTNER.OP
  - invoke: warehouse.x   # error: declared under partners
  - receive: a
    createInstance: yes   # error: true or false
