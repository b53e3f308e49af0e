segno: 1
process: tasks
do:
  - {task: a, candidates: []}   # error: cannot be an empty list
  - {task: a, candidates: [ann, 7]}   # error: 7 is no name
  - {task: a, exclude: ""}   # error: is no name
  - {task: a, candidates: {group: x}}   # error: the name of a person or a group
  - {task: a, assignee: ann}   # error: did you mean "candidates"
  - {task: a, escalate: 2d}   # error: must be a map
  - {task: a, escalate: {after: 2d}}   # error: missing the required key "to"
  - {task: a, escalate: {after: soon, to: boss}}   # error: must be a duration
  - {task: a, schema: {type: thing}}   # error: not a valid JSON Schema
  - {task: a, schema: form.xsd}   # error: not an XSD
  - {task: a, timeout: 0s}   # error: positive duration
  - {task: a, retry: {attempts: 2}}   # error: cannot stand on a task
  - {task: a, eventHandlers: [{onAlarm: 1d, do: [log: "${tsk.id}"]}]}   # error: did you mean "task"
  - {task: a, eventHandlers: [{onAlarm: 1d, do: [log: "${task.link}"]}]}   # error: link
  - {task: a, with: "${task.id}", eventHandlers: [{onAlarm: 1d, do: [empty]}]}   # error: only in the handlers of a task
