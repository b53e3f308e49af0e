segno: 1
process: claim
uses: [rate.yaml, book.yaml]
partners: {mail: }
variables: {amount: "${input}"}
output: ${review.by}
onFault: suspend
do:
  - {decide: rate, with: "${amount}", into: rate}
  - {milestone: rated, with: "${rate}"}
  - {call: book, with: "${amount}"}
  - {task: approve, with: "${rate}", into: review, candidates: managers, exclude: eve, timeout: 1d, schema: {type: boolean}}
  - send: mail.tell
