segno: 1
process: task-hidden
do:
  - {task: a, faultHandlers: [{catch: timeout, into: task, do: [empty]}]}   # error: would hide task
  - {task: a, into: task, compensationHandler: [empty]}   # error: would hide task
