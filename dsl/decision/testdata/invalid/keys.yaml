segno: 2 # error: language version
decision: "${x}" # error: cannot be computed
description: [a] # error: must be text
hitpolicy: first # error: did you mean "hitPolicy"
hitPolicy: priority # error: unique, first or collect
aggregate: mean # error: sum, min, max or count
language: feel # error: expr or xpath
timeZone: Mars # error: IANA
namespaces:
  "a:b": urn:x # error: cannot be a prefix
  c: 1 # error: must be a URI
constants:
  input: 1 # error: already has that name
  today: ${now()} # error: cannot use now()
  broken: ${1 / 0} # error: cannot be computed
  follows: ${broken + 1}
  limit: 5
inputs:
  limit: input.limit # error: already has that name
  order total: input.total # error: only letters
  in: input.a # error: reserved word
  early: amount * 2 # error: unknown variable "amount"
  amount: inptu.amount # error: did you mean "input"
  nothing: # error: nothing here
rules:
  - when: {amuont: 1} # error: did you mean "amount"
    then: amount # error: reads as an expression
  - when: {amount: 1} # error: needs then
  - {name: a, when: amount > limt, then: 1} # error: did you mean "limit"
  - {name: a, when: [1], then: 1} # error: already named && not a list
  - {when: amount > 1, and: amount < 5, then: 1} # error: a condition already
  - {when: amount > 1, tehn: 1} # error: did you mean "then"
  - just text # error: must be a map
default: ${nobody} # error: unknown variable
