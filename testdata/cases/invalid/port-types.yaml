segno: 1
process: port-types
namespaces: {s: "urn:shop"}
imports: types.wsdl
services:
  front: s:desk
  side: s:door
  rear: s:dock # error: unknown port type
partners: {back: {portType: s:desk}}
operations:
  place: {reply: false} # error: the port type of the service
do:
  - receive: place
  - {reply: front.notify} # error: one-way
  - receive: front.pay # error: does not have it
  - receive: cancle # error: did you mean "cancel"
  - receive: ping # error: with different messages
  - invoke: back.pay # error: does not have it
  - invoke: back.announce # error: does not start with an input
  - {invoke: back.notify, into: answer} # error: one-way
  - log: ${opaque()} # error: still to be written
