partners:
  mail: {mock: {}}
  payroll: {mock: {pay: {reply: booked}}}
people:
  ann: {token: "${env.ANN_TOKEN}", groups: [managers]}
  bob: {token: "${env.BOB_TOKEN}", groups: [finance, directors]}
