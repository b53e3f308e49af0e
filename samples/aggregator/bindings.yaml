# A stand-in for the partner.
partners:
  billing:
    mock:
      record: {reply: "${len(message)} recorded"}
