# A stand-in for the partner.
partners:
  facilities:
    mock:
      alert: {reply: noted}
