# Stand-ins for the partners.
partners:
  facilities:
    mock:
      alert: {reply: noted}
  archive: {mock: {}}
