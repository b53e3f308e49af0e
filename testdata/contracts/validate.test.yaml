process:
  segno: 1
  process: validate
  language: xpath
  namespaces: {d: "urn:diary"}
  imports: validate.wsdl
  types:
    month: d:month
    entry: {message: d:entry}
  variables: {month: 1, rounds: 0}
  output: ["${$month}", "${$rounds}"]
  do:
    - scope:
      faultHandlers: [{catch: invalidVariables, do: []}]
      do:
        - assign: {$rounds: "${$rounds + 1}", $month: "${$input.month}", $entry.month: "${$month}"}
          validated: true
    - assign: {$entry.done: {$copy: "${$input.done}", ignoreMissingFromData: true}}
    - switch: [{when: $rounds = 1, do: [validate: [month, entry]]}]
tests:
  - {name: a validated assign happens once, input: {month: 12, done: true}, expect: {output: [12, 1]}}
  - {name: or not at all, input: {month: 13, done: true}, expect: {output: [1, 0]}}
  - {name: text is no number, input: {month: May, done: true}, expect: {output: [1, 0]}}
  - {name: validate looks at every part, input: {month: 12, done: maybe}, expect: {fault: invalidVariables}}
  - {name: and needs them all, input: {month: 12, done: null}, expect: {fault: uninitializedVariable}}
