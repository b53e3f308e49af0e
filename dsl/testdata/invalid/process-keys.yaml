segno: 2   # error: version
process: [a]   # error: name
language: jq   # error: expr or xpath
timeZone: Europe/Berlim   # error: IANA
namespaces:
  "a:b": urn:a   # error: prefix
  po:   # error: URI
partner: {p: , a.b: }   # error: did you mean "partners" && cannot have a dot
compensationHandler: [empty]   # error: an invoke, a forEach, a scope
terminationHandler: [empty]   # error: a scope
timeout: 1h   # error: a scope
colour: red   # error: whose keys are
durable: false   # error: not supported by this version
uses: [other.yaml]   # error: not supported by this version
do:
  - invoke: p.x
  - invoke: a.b.x
