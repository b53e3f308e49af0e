partners:
  bureau:
    mock:
      rate: {reply: {$xml: '<score xmlns="urn:example:loan">740</score>'}}
  treasury:
    mock:
      reserve: {reply: {$xml: '<reservation xmlns="urn:example:loan">R-1</reservation>'}}
