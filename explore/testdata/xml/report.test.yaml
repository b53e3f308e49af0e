process:
  segno: 1
  process: report
  namespaces: {r: "urn:report"}
  imports: [total.xsd]
  partners: {meter: }
  types: {total: {element: "r:total"}}
  variables: {reading: {$xml: <reading>unknown</reading>}, total: }
  do:
    - {invoke: meter.read, into: reading, faultHandlers: [catchAll: []]}
    - assign: {total: '${xslt(reading, "total.xsl")}'}
    - validate: [total]
tests:
  - partners: {meter.read: [reply: {$xml: <reading>12</reading>}]}
    expect: {status: completed}
