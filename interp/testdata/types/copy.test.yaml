process:
  segno: 1
  process: copy
  language: xpath
  namespaces: {s: "urn:shop", xsd: "http://www.w3.org/2001/XMLSchema", xsi: "http://www.w3.org/2001/XMLSchema-instance"}
  imports: shop.wsdl
  types:
    place: {message: s:place}
    twin: {message: s:place}
    again: {message: s:again}
    ship: {message: s:ship}
    parcel: {message: s:ship}
    order: {element: s:order}
    doc: {element: s:order}
    home: s:address
    n: s:month
    big: xsd:long
    real: xsd:float
    flag: xsd:boolean
    text: xsd:string
  variables:
    doc: {$xml: '<d id="7"><a k="v">one</a><b/><b/><nil xsi:nil="true"/><!--c--></d>'}
    out:
  output: ${$out}
  do:
    - switch:
        - when: $input = 1
          do:
            - assign: [{$order: "${$doc/a}"}, {$out: "${$order}"}]
        - when: $input = 2
          do:
            - assign: [{$place.order/self::*: 5}, {$out: "${$place}"}]
        - when: $input = 3
          do:
            - assign: [{$place.order/a: 5}]
        - when: $input = 4
          do:
            - assign: [{$doc: x}, {$out: "${$doc}"}]
        - when: $input = 5
          do:
            - assign: [{$doc/a: {$xml: '<z q="1"><y/></z>'}}, {$out: "${$doc/a}"}]
        - when: $input = 6
          do:
            - assign: [{$ship.n.boxes: " 03 "}, {$ship.ship-to: {$xml: '<x><town/></x>'}}, {$ship.ship-to/town: "${$ship.n.boxes + 1}"}, {$out: "${$ship}"}]
        - when: $input = 7
          do:
            - assign: [{$home: {$xml: '<x><town>Ely</town></x>'}}, {$out: "${$home/town/text()}"}]
        - when: $input = 8
          do:
            - assign: [{$n: " +07 "}, {$big: 9007199254740993}, {$flag: "0"}, {$text: " 1 "}, {$real: "1e3"}, {$out: ["${$n}", "${$big}", "${$flag}", "${$text}", "${$real}"]}]
        - when: $input = 9
          do:
            - assign: [{$n: soon}, {$out: ["${$n}", "${boolean($n)}"]}]
        - when: $input = 10
          do:
            - assign: [{$text: "${0.0000000000000000000000000000000000000000000000000000000000000000000001 * 1}"}, {$big: "${0 div 0}"}, {$doc/@id: "${-1 div 0}"}, {$real: "${1 div 0}"}, {$out: ["${string-length($text)}", "${$big}", "${$doc/@id}", "${$real > 1}"]}]
        - when: $input = 11
          do:
            - assign: [{$doc/@id: "a\tb\r\nc"}, {$doc/a/@k: "${$doc/a}"}, {$out: ["${$doc/@id}", "${$doc/a/@k}"]}]
        - when: $input = 12
          do:
            - assign: [{$doc/a/text(): "${$doc/@id}"}, {$out: "${$doc/a}"}]
        - when: $input = 13
          do:
            - assign: [{$doc/nil/text(): 1}]
        - when: $input = 14
          do:
            - assign: [{$doc/a/text(): ""}]
        - when: $input = 15
          do:
            - assign: [{$n: "${$doc/b[1]}"}]
        - when: $input = 16
          do:
            - assign: [{$text: ""}, {$doc/a: ""}, {$doc/@id: ""}, {$out: "${concat($text, $doc/a, $doc/@id)}"}]
        - when: $input = 17
          do:
            - assign: [{$text: "${$doc/nil}"}]
        - when: $input = 18
          do:
            - assign: [{$doc/@id: "${$doc/nil}"}]
        - when: $input = 19
          do:
            - assign: [{$order: "${$doc/nil}"}, {$out: "${$order/@xsi:nil}"}]
        - when: $input = 20
          do:
            - assign: [{$order: "${$doc/z}"}]
        - when: $input = 21
          do:
            - assign: [{$order: "${$doc/b}"}]
        - when: $input = 22
          do:
            - assign: [{$doc/b: 1}]
        - when: $input = 23
          do:
            - assign: [{$text: "${$doc/comment()}"}]
        - when: $input = 24
          do:
            - assign: [{$doc/comment(): x}]
        - when: $input = 25
          do:
            - assign: [{$doc/z | $doc/a: two}, {$out: "${string($doc/a)}"}]
        - when: $input = 26
          do:
            - assign: [{$doc/z: {$copy: "${$doc/z}", ignoreMissingFromData: true}}, {$text: {$copy: "${$doc/a}", ignoreMissingFromData: true}}, {$out: "${$text}"}]
        - when: $input = 27
          do:
            - assign: [{$text: {$copy: "${$doc/b}", ignoreMissingFromData: true}}]
        - when: $input = 28
          do:
            - assign: [{$text: {$copy: "${$order/a}", ignoreMissingFromData: true}}]
        - when: $input = 29
          do:
            - assign: [{$doc/a: {$copy: {$xml: '<z/>'}, keepSrcElementName: true}}, {$out: "${name($doc/*[1])}"}]
        - when: $input = 30
          do:
            - assign: [{$order: {$copy: {$xml: '<s:rush/>'}, keepSrcElementName: true}}, {$order: "${$doc/a}"}, {$out: "${$order}"}]
        - when: $input = 31
          do:
            - assign: [{$place.order: {$copy: {$xml: '<s:ticket/>'}, keepSrcElementName: true}}]
        - when: $input = 32
          do:
            - assign: [{$doc/a: {$copy: x, keepSrcElementName: true}}]
        - when: $input = 33
          do:
            - assign: [{$doc/@id: {$copy: "${$doc/a}", keepSrcElementName: true}}]
        - when: $input = 34
          do:
            - assign: [{$parcel.note: old}, {$ship.n.boxes: 1}, {$parcel: "${$ship}"}, {$out: "${$parcel}"}]
        - when: $input = 35
          do:
            - assign: [{$place.order: 1}, {$again: "${$place}"}]
        - when: $input = 36
          do:
            - assign: [{$place.order: 1}, {$order: "${$place}"}]
        - when: $input = 37
          do:
            - assign: [{$place: "${$doc}"}]
        - when: $input = 38
          do:
            - assign: [{$twin: {order: 1}}, {$out: "${$twin.order}"}]
        - when: $input = 39
          do:
            - assign: [{$twin: {odrer: 1}}]
        - when: $input = 40
          do:
            - assign: [{$twin: "${$place}"}]
        - when: $input = 41
          do:
            - assign: [{$ship.n.boxes: 1}, {$out: "${$ship.note}"}]
        - when: $input = 42
          do:
            - scope:
              faultHandlers: [{catch: s:stop, do: []}]
              do:
                - assign: [{$order: 1}, {$out: "${throw('s:stop', 'now')}"}]
            - assign: [{$out: "${$order}"}]
        - when: $input = 43
          do:
            - scope:
              types: {m: xsd:int}
              variables: {m: "${$doc/z}"}
              faultHandlers: [catchAll: []]
              do: []
        - when: $input = 44
          do:
            - {forEach: i, from: 1, to: 2, types: {i: xsd:string}, do: [assign: {$out: "${$i}"}]}
        - when: $input = 45
          do:
            - assign: [{$out: ["${decimal(' +09007199254740993')}", "${time('2030-01-01T24:00:00+01:00')}"]}]
tests:
  - name: an element is made by the first copy, and keeps its name
    input: 1
    expect: {output: {$xml: '<s:order k="v">one</s:order>'}}
  - name: so is a part, also through a path
    input: 2
    expect: {output: {order: {$xml: '<s:order>5</s:order>'}}}
  - name: nothing is made inside it
    input: 3
    expect: {fault: selectionFailure}
  - name: text replaces the content and leaves the attributes
    input: 4
    expect: {output: {$xml: '<s:order id="7">x</s:order>'}}
  - name: an element replaces both
    input: 5
    expect: {output: {$xml: '<a q="1"><y/></a>'}}
  - name: the names of parts have dots and hyphens
    input: 6
    expect: {output: {n.boxes: 3, ship-to: {$xml: '<ship-to><town>4</town></ship-to>'}}}
  - name: a complex value is an element
    input: 7
    expect: {output: Ely}
  - name: simple types hold numbers, booleans and text
    input: 8
    expect: {output: [7, "9007199254740993", false, " 1 ", 1000]}
  - name: a variable is not validated
    input: 9
    expect: {output: [soon, false]}
  - name: numbers are written as XPath writes them
    input: 10
    expect: {output: [72, NaN, -Infinity, true]}
  - name: an attribute takes text, with spaces for line ends
    input: 11
    expect: {output: [a b c, one]}
  - name: a text node is replaced
    input: 12
    expect: {output: {$xml: '<a k="v">7</a>'}}
  - name: but is not made
    input: 13
    expect: {fault: selectionFailure}
  - name: and is not emptied
    input: 14
    expect: {fault: mismatchedAssignmentFailure}
  - name: nor is a simple type that is no string
    input: 15
    expect: {fault: mismatchedAssignmentFailure}
  - name: a string, an element and an attribute are
    input: 16
    expect: {output: ""}
  - name: a nil element has no text
    input: 17
    expect: {fault: selectionFailure}
  - name: not for an attribute either
    input: 18
    expect: {fault: selectionFailure}
  - name: but is copied to an element
    input: 19
    expect: {output: "true"}
  - name: no source
    input: 20
    expect: {fault: selectionFailure}
  - name: two sources
    input: 21
    expect: {fault: selectionFailure}
  - name: two targets
    input: 22
    expect: {fault: selectionFailure}
  - name: a comment is no source
    input: 23
    expect: {fault: selectionFailure}
  - name: nor a target
    input: 24
    expect: {fault: selectionFailure}
  - name: a target may be a union
    input: 25
    expect: {output: two}
  - name: a missing source may be ignored, and the target is then not looked at
    input: 26
    expect: {output: one}
  - name: two are not ignored
    input: 27
    expect: {fault: selectionFailure}
  - name: nor is a variable with no value
    input: 28
    expect: {fault: uninitializedVariable}
  - name: an inner element may take the name of its source
    input: 29
    expect: {output: z}
  - name: a variable only that of a substitute, which it then keeps
    input: 30
    expect: {output: {$xml: '<s:rush k="v">one</s:rush>'}}
  - name: no other
    input: 31
    expect: {fault: mismatchedAssignmentFailure}
  - name: text has no name to keep
    input: 32
    expect: {fault: mismatchedAssignmentFailure}
  - name: and takes none
    input: 33
    expect: {fault: mismatchedAssignmentFailure}
  - name: a message is copied with the parts that it has
    input: 34
    expect: {output: {n.boxes: 1}}
  - name: but not to another message with the same parts
    input: 35
    expect: {fault: mismatchedAssignmentFailure}
  - name: nor to an element
    input: 36
    expect: {fault: mismatchedAssignmentFailure}
  - name: nor from one
    input: 37
    expect: {fault: mismatchedAssignmentFailure}
  - name: a map of parts will do for a message
    input: 38
    expect: {output: {$xml: '<s:order>1</s:order>'}}
  - name: if it has no other key
    input: 39
    expect: {fault: mismatchedAssignmentFailure}
  - name: a message with no value
    input: 40
    expect: {fault: uninitializedVariable}
  - name: a part with no value
    input: 41
    expect: {fault: uninitializedVariable}
  - name: what a failed assign made is gone
    input: 42
    expect: {fault: uninitializedVariable}
  - name: an initial value that fails
    input: 43
    expect: {fault: scopeInitializationFailure}
  - name: the variable of a forEach may have a type
    input: 44
    expect: {output: "2"}
  - name: keys can be exact
    input: 45
    expect: {output: [9007199254740993, "2030-01-01T23:00:00Z"]}
