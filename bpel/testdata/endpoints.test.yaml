process: endpoints.yaml
tests:
  - name: a link in a scope hides the address of the one outside, and a reference needs no service-ref
    steps: [{send: run, with: {text: ""}}]
    expect:
      calls:
        - {to: desk.note, with: {text: "http://branch.example.com/soap?desk=2"}}
        - {to: desk.note, with: {text: "http://desk.example.com/soap"}}
        - {to: desk.note, with: {text: endpoints/front}}
        - {to: desk.note, with: {text: "http://bare.example.com/soap"}}
