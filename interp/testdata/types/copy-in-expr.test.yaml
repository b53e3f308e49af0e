process:
  segno: 1
  process: copy-in-expr
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema"}
  imports: shop.wsdl
  types:
    place: {message: s:place}
    again: {message: s:again}
    ship: {message: s:ship}
    n: xsd:int
    delay: xsd:duration
  variables: {n: "2", out: }
  output: ${out}
  do:
    - switch:
        - when: input == 1
          do:
            - assign: [{'ship["ship-to"]': {$xml: '<x><town/></x>'}}, {'xpath(ship["ship-to"], "town")': "${n + 1}"}, {'xpath(ship.note, ".")': fragile}, {out: "${ship}"}]
        - when: input == 2
          do:
            - assign: [{ship.note: x}, {out: "${ship['n.boxes']}"}]
        - when: input == 3
          do:
            - assign: [{ship.note: x}, {out: "${ship['n.boxes'] ?? 0}"}]
        - when: input == 4
          do:
            - assign: [{place.order: 1}, {again: "${place}"}]
        - when: input == 5
          do:
            - assign: [{place.order: 1}, {n: {$copy: "${xpath(place.order, '@n') ?? null}", ignoreMissingFromData: true}}, {out: "${n}"}]
        - when: input == 6
          do:
            - assign: [{n: null}]
        - when: input == 7
          do:
            - assign: [{delay: "${duration('1d90m')}"}, {out: "${delay}"}]
        - when: input == 8
          do:
            - assign: [{out: "${throw('s:stop', 'now')}"}]
tests:
  - name: parts and paths are targets
    input: 1
    expect: {output: {ship-to: {$xml: '<ship-to><town>3</town></ship-to>'}, note: {$xml: '<s:reason>fragile</s:reason>'}}}
  - name: a part with no value
    input: 2
    expect: {fault: uninitializedVariable}
  - name: which ?? excuses
    input: 3
    expect: {output: 0}
  - name: a message of another type
    input: 4
    expect: {fault: mismatchedAssignmentFailure}
  - name: null is missing data
    input: 5
    expect: {output: 2}
  - name: which must not be, unless that is said
    input: 6
    expect: {fault: selectionFailure}
  - name: a duration is written as XML Schema has it
    input: 7
    expect: {output: P1DT1H30M}
  - name: throw is a function too
    input: 8
    expect: {fault: {name: s:stop, message: now}}
