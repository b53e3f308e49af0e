segno: 1
process: audit
description: The second subscriber. Its send outlives it.
partners: {bank: }
do:
  - {receive: filed, createInstance: true, into: claim}
  - {send: bank.ship, with: "audit-${claim}"}
