segno: 1
process: expense
output: ${review}
do:
  - {milestone: submitted, with: "${input}"}
  - task: approve
    with: ${input}
    into: review
    candidates: managers
    exclude: ${input.by}
    schema: {type: object, required: [ok], properties: {ok: {type: boolean}}}
  - milestone: approved
