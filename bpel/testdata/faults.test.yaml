process: faults.yaml
tests:
  - name: a message is caught by its own type first
    steps: [{send: run, with: {text: message}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: late message}}]}
  - name: an element by the nearest of its group
    steps: [{send: run, with: {text: delay}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: late delay}}]}
  - name: the head of the group
    steps: [{send: run, with: {text: problem}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: late problem}}]}
  - name: no data
    steps: [{send: run, with: {text: bare}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: late}}]}
  - name: another name, by its type alone
    steps: [{send: run, with: {text: other}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: any problem}}]}
  - name: a missing stylesheet undoes the copy before it
    steps: [{send: run, with: {text: sheet}}, advance: 1ms]
    expect: {fault: xsltStylesheetNotFound, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a stylesheet that does not compile
    steps: [{send: run, with: {text: broken sheet}}, advance: 1ms]
    expect: {fault: subLanguageExecutionFault, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: another message type
    steps: [{send: run, with: {text: mismatch}}, advance: 1ms]
    expect: {fault: mismatchedAssignmentFailure, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a target that is no node
    steps: [{send: run, with: {text: target}}, advance: 1ms]
    expect: {fault: selectionFailure, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a value outside its type
    steps: [{send: run, with: {text: validated}}, advance: 1ms]
    expect: {fault: invalidVariables, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a broken condition comes after the first round
    steps: [{send: run, with: {text: until}}, advance: 1ms]
    expect: {fault: subLanguageExecutionFault, calls: [{to: desk.note, with: {text: one round}}]}
  - name: and that of a link after its source
    steps: [{send: run, with: {text: link}}, advance: 1ms]
    expect: {fault: subLanguageExecutionFault, calls: [{to: desk.note, with: {text: source}}]}
  - name: a duration that only Segno would read
    steps: [{send: run, with: {text: duration}}, advance: 1ms]
    expect: {fault: invalidExpressionValue, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: moments in the past
    steps: [{send: run, with: {text: past}}, advance: 1ms]
    expect: {status: completed, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a negative counter
    steps: [{send: run, with: {text: counter}}, advance: 1ms]
    expect: {fault: invalidExpressionValue, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a broken elseif is reached only by the last case
    steps: [{send: run, with: {text: none}}, advance: 1ms]
    expect: {fault: subLanguageExecutionFault, calls: [{to: desk.note, with: {text: nothing}}]}
  - name: a standard fault may exit
    steps: [{send: run, with: {text: exit}}]
    expect: {status: exited, calls: []}
  - name: a property that is not there
    steps: [{send: run, with: {text: property}}, advance: 1ms]
    expect: {fault: selectionFailure}
  - name: an initial value that reads a later one
    steps: [{send: run, with: {text: order}}, advance: 1ms]
    expect: {fault: scopeInitializationFailure}
  - name: a fault in no namespace is not the standard's
    steps: [{send: run, with: {text: namesake}}, advance: 1ms]
    expect: {fault: missingReplyFault}
