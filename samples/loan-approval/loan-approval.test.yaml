process: loan-approval.yaml
tests:
  - name: an accepted offer is paid out
    partners:
      bureau.rate: [reply: {$xml: <loan:score>740</loan:score>}]
      treasury.reserve: &reserved [reply: {$xml: <loan:reservation>R-1</loan:reservation>}]
    steps:
      - &apply
        send: apply
        with:
          $xml: <loan:application><loan:number>7</loan:number><loan:applicant>A-17</loan:applicant><loan:amount>20000</loan:amount></loan:application>
      - {send: accept, with: {$xml: '<loan:acceptance number="007"/>'}}
    expect:
      status: completed
      replies:
        - to: apply
          with: {body: {$xml: <loan:offer><loan:number>7</loan:number><loan:rate>5</loan:rate></loan:offer>}}
      calls:
        - {to: bureau.rate, with: {name: {$xml: <loan:person>A-17</loan:person>}}}
        - treasury.reserve
        - {to: treasury.payOut, with: {id: {$xml: <loan:reservation>R-1</loan:reservation>}}}

  - name: a first-time borrower pays more, and an offer that lapses frees the money
    partners:
      bureau.rate: [fault: loan:noRecord]
      treasury.reserve: *reserved
    steps: [*apply, advance: 15d]
    expect:
      status: completed
      elapsed: 14d
      replies:
        - to: apply
          with: {body: {$xml: <loan:offer><loan:number>7</loan:number><loan:rate>7</loan:rate></loan:offer>}}
      calls: [bureau.rate, treasury.reserve, treasury.release]

  - name: a low score is refused
    partners:
      bureau.rate: [reply: {$xml: <loan:score>310</loan:score>}]
    steps: [*apply]
    expect:
      status: completed
      replies:
        - to: apply
          fault: loan:refused
          with: {reason: {$xml: <loan:refusal>A score of 310 is too low for this amount</loan:refusal>}}
      calls: [bureau.rate]
