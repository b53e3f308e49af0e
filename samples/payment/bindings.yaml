# Stand-ins for the partners.
partners:
  provider:
    mock:
      charge: {reply: {id: ch_1, status: pending}}
      lookUp: {reply: {id: ch_1, status: succeeded}}
  carrier:
    mock:
      ship: {reply: {tracking: "T-${message.order}"}}
