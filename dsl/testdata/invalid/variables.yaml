segno: 1
process: variables
partners: {p: }
constants:
  limit: 5
  early: ${late}   # error: constants before it
  late: ${early + 1}
  broken: ${1 / 0}   # error: cannot be computed
  started: ${now()}   # error: now()
  input: 1   # error: already has
variables:
  first: ${second}   # error: declared on line 13
  second: ${answer}   # error: initial value
  limit: 6   # error: constant
  instance: 1   # error: built in
  my-total: 0   # error: letters, digits
faultHandlers:
  - catch: x
    keep: true
    when: own > 1   # error: not in scope here
    do:
      - {invoke: p.x, into: own}
      - {invoke: p.x, into: answer}   # error: hide
do:
  - log: ${my-total}
  - assign: {limit: 1}   # error: read-only constant
  - assign: {instance.id: 1}   # error: read-only
  - assign: {frist: 1}   # error: did you mean "first"
  - {invoke: p.x, into: limit}   # error: constant
  - {invoke: p.x, into: a.b}   # error: letters, digits
  - log: ${fault.name}   # error: fault handler
  - log: ${message}   # error: into
  - scope:
    variables: {inner: 1}
    compensationHandler:
      - log: ${request}   # error: compensationHandler of an invoke
    final: false
    do:
      - {invoke: p.x, into: answer}   # error: hide
      - {invoke: p.x, into: input}   # error: hide
  - log: ${inner}   # error: not in scope here
  - {invoke: p.x, into: answer}
  - scope:
    variables: {pause: 1s}
    timeout: ${pause}   # error: not in scope here
    do: [empty]
  - forEach: item
    in: [1]
    do:
      - scope:
        do:
          - {invoke: p.x, into: item}   # error: variable of the forEach
  - scope:
    do:
      - {invoke: p.x, into: request, compensationHandler: [empty]}   # error: hide request
