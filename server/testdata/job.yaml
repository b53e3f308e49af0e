segno: 1
process: job
partners: {bank: }
output: ${input}
do:
  - switch:
      - when: input == "nap"
        do:
          - wait: 1h
      - when: input == "throw"
        do:
          - {throw: broken, message: it broke, with: {code: 7}}
      - when: input in ["charge", "undo"]
        do:
          - invoke: bank.charge
            timeout: 1d
            compensationHandler:
              - invoke: bank.refund
          - switch:
              - when: input == "undo"
                do:
                  - throw: broken
