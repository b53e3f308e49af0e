# Stand-ins for the partners. The hotels are busy at first, which shows a retry.
partners:
  airline:
    mock:
      book: {reply: {code: K7Q2, number: SG 214, price: 189.99}, takes: 100ms}
  hotels:
    mock:
      book:
        - fault: unavailable
        - reply: {code: H-5531, name: "${message.to} Harbour Hotel", price: "${message.nights * 112.50}"}
          takes: 100ms
  cars:
    mock:
      book:
        reply: {code: C-88, model: Compact, price: "${message.nights * 34.95}"}
        takes: 100ms
  payments:
    mock:
      charge: {reply: paid}
  desk: {mock: {}}
