segno: 1
process: leg
partners: {p: }
output: ${input.name} booked
do:
  - {invoke: p.book, with: "${input.name}", compensationHandler: [{invoke: p.cancel, with: "${request}"}]}
  - switch: [{when: 'input?.inner != nil', do: [{call: leg, with: "${input.inner}"}]}]
  - wait: ${input?.takes ?? "0s"}
