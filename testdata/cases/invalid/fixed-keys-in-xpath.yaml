# The keys of fault and instance are known in XPath too.
segno: 1
process: keys
language: xpath
faultHandlers:
  - catchAll:
      - log: ${concat($fault.name, $fault.mesage)}   # error: did you mean "message"
do:
  - log: ${$instance.key}   # error: no key
