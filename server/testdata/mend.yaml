segno: 1
process: mend
uses: [double.yaml]
partners: {bank: }
variables: {amount: "${input}"}
output: ${doubled}
onFault: suspend
do:
  - {invoke: bank.pay, with: "${amount}", into: paid}
  - {call: double, with: "${paid}", into: doubled}
