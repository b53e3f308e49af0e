segno: 1
process: booking
uses: [fee.yaml]
partners: {bank: }
do:
  - invoke: bank.hold
    with: ${input}
    retry: {attempts: 2, delay: 10ms}
    compensationHandler: [{invoke: bank.release, with: "${input}", retry: {attempts: 2, delay: 10ms}}]
  - {call: fee, with: "${input}"}
