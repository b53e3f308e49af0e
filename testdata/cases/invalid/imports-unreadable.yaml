segno: 1
process: imports-unreadable
namespaces: {s: "urn:shop"}
imports:
  - missing.wsdl # error: does not exist
  - http://example.com/shop.wsdl # error: nothing else is ever read or fetched
types: {order: {element: s:order}}
do: []
