# The keys of fault and instance are known.
segno: 1
process: keys
faultHandlers:
  - catch: a
    when: fault.nmae == "a"   # error: did you mean "name"
    do:
      - log: ${fault.mesage}   # error: did you mean "message"
      - log: ${fault["code"]}   # error: name, message, data
      - log: ${xpath(input, "a[. = $fault.dta]")}   # error: did you mean "data"
      - log: fault.code   # error: ${fault.code}
do:
  - log: ${instance.ID}   # error: did you mean "id"
