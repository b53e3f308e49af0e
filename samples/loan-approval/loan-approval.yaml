# A loan approval: loan-approval.yaml is what segno import makes of loan-approval.bpel.
segno: 1
process: loanApproval
description: Offers a loan at a rate that suits the applicant's score, and holds the money for two weeks.
language: xpath
undo: standard
sharedKeys: true

namespaces:
  loan: urn:example:loan
  xsd: http://www.w3.org/2001/XMLSchema

imports:
  - loan.wsdl

services:
  customer: loan:Lending

partners:
  bureau:
    portType: loan:Bureau
    soap: https://bureau.example.com/soap
  treasury:
    portType: loan:Treasury
    soap: https://treasury.example.com/soap

types:
  application: {message: loan:application}
  offer: {message: loan:offer}
  reservation: {message: loan:reservation}
  score: {element: loan:score}
  # Nobody with fewer points gets a loan.
  lowestScore: xsd:int

variables:
  lowestScore: 500

correlationSets:
  byNumber:
    apply: decimal($message.body/loan:number)
    accept: decimal($message.body/@number)

faultHandlers:
  - catch: loan:refused
    type: {message: loan:refusal}
    into: refusal
    keep: true
    do:
      - reply: apply
        fault: loan:refused
        with: ${$refusal}
  - catch: loan:lapsed
    do:
      - compensate

do:
  - receive: apply
    createInstance: true
    into: application
    correlate: {byNumber: initiate}
  - scope: rating
    types:
      person: {element: loan:person}
    variables:
      person: ${$application.body/loan:applicant}
    do:
      - invoke: bureau.rate
        with: ${$person}
        into: score
        faultHandlers:
          # A first-time borrower just qualifies.
          - catch: loan:noRecord
            do:
              - assign:
                  $score: ${$lowestScore}
  - name: screen
    switch:
      - when: $score < $lowestScore or $application.body/loan:amount > 100 * $score
        do:
          - scope:
            types:
              refusal: {message: loan:refusal}
            do:
              - assign:
                  $refusal.reason: ${concat('A score of ', $score, ' is too low for this amount')}
              - throw: loan:refused
                with: ${$refusal}
  - scope: holdMoney
    compensationHandler:
      - invoke: treasury.release
        with: ${$reservation}
    do:
      - invoke: treasury.reserve
        with: ${$application}
        into: reservation
  - name: price
    assign:
      $offer.body:
        $xml: <loan:offer><loan:number/><loan:rate/></loan:offer>
      $offer.body/loan:number: ${$application.body/loan:number}
      # One point less for each hundred of the score.
      $offer.body/loan:rate: ${12 - floor($score div 100)}
  - reply: apply
    with: ${$offer}
  - scope: decision
    types:
      acceptance: {message: loan:acceptance}
    do:
      - pick:
          - onMessage: accept
            into: acceptance
            correlate: byNumber
            do:
              - invoke: treasury.payOut
                with: ${$reservation}
          - onAlarm: P14D
            do:
              - throw: loan:lapsed
