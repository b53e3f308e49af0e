segno: 1
process: start-not-first
faultHandlers:
  - catchAll:
      - {receive: late, createInstance: true}   # error: handler
do:
  - log: hello
  - receive: open
    createInstance: true   # error: must come first
  - while: "false"
    do:
      - {receive: again, createInstance: true}   # error: loop
  - {receive: more, createInstance: true, correlate: instance}   # error: must come first && correlate: instance
