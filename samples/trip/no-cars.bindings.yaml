# Stand-ins with no car to be had, so the hotel and the flight are cancelled.
partners:
  airline:
    mock:
      book: {reply: {code: K7Q2, number: SG 214, price: 189.99}}
      cancel: {reply: cancelled}
  hotels:
    mock:
      book: {reply: {code: H-5531, name: Harbour Hotel, price: 337.50}}
      cancel: {reply: cancelled}
  cars:
    mock:
      book: {fault: soldOut, message: "no car is left in ${message.to}"}
  payments: {mock: {}}
  desk: {mock: {}}
