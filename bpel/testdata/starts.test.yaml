process: starts.yaml
tests:
  - name: stylesheets run before the start activity
    steps: [{send: open, with: {id: 7, the.text: a}}, advance: 3h]
    expect: {status: waiting, calls: [{to: desk.note, with: {text: after 2H}}]}
  - name: the message of the later start activity waits for the instance
    steps:
      - {send: place, with: {$xml: '<order xmlns="urn:desk" id="7"/>'}}
      - {send: open, with: {id: 7, the.text: a}}
      - advance: 1s
    expect: {status: completed, replies: [to: place]}
