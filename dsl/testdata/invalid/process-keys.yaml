segno: 2   # error: version
process: [a]   # error: name
language: jq   # error: expr or xpath
timeZone: Europe/Berlim   # error: IANA
namespaces:
  "a:b": urn:a   # error: prefix
  po:   # error: URI
partner: {p: , a.b: }   # error: did you mean "partners" && cannot have a dot
compensationHandler: [empty]   # error: an invoke, a call, a task, a forEach, a scope
terminationHandler: [empty]   # error: a scope
timeout: 1h   # error: a scope
colour: red   # error: whose keys are
durable: never   # error: must be a boolean
uses: {other: other.yaml}   # error: a path or a list of paths
do:
  - invoke: p.x
  - invoke: a.b.x
