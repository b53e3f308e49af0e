segno: 1
process: uses-files
uses:
  - used/missing.yaml   # error: does not exist
  - used   # error: cannot be read
  - /leg.yaml   # error: not a path from the process's folder
  - https://example.org/leg.yaml   # error: not a path from the process's folder
  - used/leg.test.yaml   # error: is a test file
  - used/bindings.yaml   # error: neither a process nor a decision table
  - used/leg.yaml
  - used/leg.yaml   # error: duplicate
do:
  - call: missing
