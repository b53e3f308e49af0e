process: unanswered.yaml
tests:
  - name: a seat is reserved
    partners:
      hall.reserve: [reply: A1, {fault: soldOut, with: {next: Friday}}]
    steps:
      - {send: book, with: {show: 12}}
    expect: {status: completed, replies: [{to: book, with: reserved}]}
