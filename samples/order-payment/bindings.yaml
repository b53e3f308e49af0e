# Stand-ins for the partners.
partners:
  warehouse:
    mock:
      reserve: {reply: {id: R-501}}
  bank: {mock: {}}
  mail: {mock: {}}
