# Fault names match by URI.
process:
  segno: 1
  process: fault-prefixes
  namespaces: {a: "urn:x", b: "urn:x"}
  faultHandlers: [{catch: "b:bad", do: [empty]}]
  do: [throw: "a:bad"]
tests:
  - {name: fault prefixes, expect: {status: completed}}
