segno: 1
process: reply-undeclared-fault
namespaces: {s: "urn:shop"}
imports: types.wsdl
services: {front: s:desk}
do:
  - receive: place
  - {reply: place, fault: s:closed} # error: a fault that its port type declares
