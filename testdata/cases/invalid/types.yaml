segno: 1
process: types
language: xpath
namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
imports: types.wsdl
partners: {back: }
types:
  place: {message: s:place}
  order: {element: s:order}
  a: {message: s:plaec} # error: did you mean "s:place"
  b: xsd:number # error: unknown type
  c: {element: t:order} # error: unknown prefix
  d: {message: s:broken} # error: is not defined in any file
  e: {message: s:place, element: s:order} # error: expected a type
  f: {endpoint: bank} # error: unknown partner
  g: {endpoint: back}
  h: {endpoint: back} # error: has an endpoint in this scope already
  input: xsd:int # error: already declared
variables: {plain: 1}
faultHandlers:
  - {catch: bad, type: xsd:int, do: []} # error: must be {message: NAME} or {element: NAME}
  - {catch: worse, do: []}
  - {catch: worse, type: {element: s:order}, do: []} # error: unreachable
do:
  - log: ${$place.odrer} # error: has no key "odrer"
  - assign: {$order.id: 1} # error: in a variable that has a type
  - assign: {$order: {$copy: 1, keepSrcElementName: yes}} # error: must be a boolean
  - assign: {$order: {$copy: 1, ignore: true}} # error: "ignore"
  - validate: [plain] # error: cannot be validated
  - validate: g # error: cannot be validated
  - validate: nobody # error: unknown variable
  - validate: [] # error: cannot be empty
  - log: ${serviceEndpoint('front')} # error: unknown service
  - log: ${throw($plain)} # error: written out in quotes
  - log: ${throw('t:bad')} # error: not the name of a fault
  - log: ${opaque()} # error: still to be written
  - opaque: the rest # error: still to be written
