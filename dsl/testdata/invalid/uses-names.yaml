segno: 1
process: uses-names
uses:
  - used/leg.yaml
  - used/approval.yaml
  - used/desk.yaml
  - used/other-leg.yaml   # error: are both the process "leg"
do:
  - call: lge   # error: did you mean "leg"
  - call: elsewhere   # error: must be listed under uses
  - call: approval   # error: is a decision table
  - call: desk   # error: it is started by a message
  - decide: aproval   # error: did you mean "approval"
  - decide: leg   # error: is a process
