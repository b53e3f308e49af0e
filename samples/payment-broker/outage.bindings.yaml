# The ledger is down.
partners:
  ledger: {mock: {reserve: {fault: unavailable}}}
  clearing: {mock: {}}
  correspondent: {mock: {}}
