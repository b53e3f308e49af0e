# The card is declined, so the flights and the room are cancelled.
partners:
  airline: {mock: {book: {reply: {code: "SG-${message.to}", price: 189.99}, takes: 50ms}}}
  hotels: {mock: {book: {reply: {code: H-5531, price: "${message.nights * 112.50}"}}}}
  card: {mock: {charge: {fault: declined}}}
