segno: 1
process: types
namespaces: {xsd: "http://www.w3.org/2001/XMLSchema"}
imports: []
services: {}
partners: {bank: }
types:
  count: xsd:int
  bank: {endpoint: bank}
do:
  - {assign: {count: 1}, validated: true}
  - validate: count
