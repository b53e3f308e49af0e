# Any key may be asked of a fault that is not the handler's, or where it may be missing.
segno: 1
process: other-faults
variables: {fault: {code: 1}}
faultHandlers:
  - catchAll:
      - log: ${fault.data.code} ${fault?.code} ${fault.code ?? 0} ${fault[input]}
      - log: '${let fault = input; fault.code + xpath(input, "$fault.code")}'
      - {forEach: fault, in: [], do: [log: "${fault.code}"]}
do:
  - log: ${fault.code}
  - {scope: , variables: {instance: {size: 1}}, do: [log: "${instance.size}"]}
