# The mistake: the handler tells the buyer nothing.
segno: 1
process: booking
partners: {hall: }
do:
  - {receive: book, createInstance: true, into: wish}
  - scope: seat
    faultHandlers:
      - catch: soldOut
        do:
          - log: no seat before ${fault.data.next}
    do:
      - {invoke: hall.reserve, with: "${wish}"}
      - {reply: book, with: reserved}
