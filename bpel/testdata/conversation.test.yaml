process: conversation.yaml
tests:
  - name: two starts meet by a key that a double could not hold
    partners:
      desk.file: [reply: {id: "9007199254740993", the.text: filed}]
    steps:
      - {send: front.open, with: {id: "9007199254740993", the.text: urgent}}
      - {send: back_office.open, with: {id: "9007199254740992", the.text: another}}
      - {send: back_office.open, with: {id: "09007199254740993", the.text: ""}}
      - {send: query, with: {id: "9007199254740993", the.text: ""}}
      - {send: run, with: {text: end}, instance: 1}
    expect:
      instances: [completed, waiting]
      calls: [desk.file, {to: desk.note, with: {text: filed}}]
      replies: [{to: query, fault: d:closed, with: {id: "9007199254740993", the.text: filed}}]
  - name: a link's condition sees the parts, and a false join is suppressed
    steps:
      - {send: back_office.open, with: {id: "1", the.text: ""}}
      - {send: front.open, with: {id: "1", the.text: calm}}
    expect:
      calls: [{to: desk.note, with: {text: calm}}]
  - name: a handled fault copies no parts
    partners:
      desk.file: [reply: {id: "2", the.text: filed}]
    steps:
      - {send: front.open, with: {id: "1", the.text: urgent}}
      - {send: back_office.open, with: {id: "1", the.text: ""}}
    expect:
      calls: [desk.file, {to: desk.note, with: {text: misfiled}}]
