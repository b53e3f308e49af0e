partners:
  ledger: {mock: {reserve: {reply: "R-${message.batch}"}}}
  clearing: {mock: {transfer: {reply: accepted, takes: 50ms}}}
  correspondent: {mock: {}}
