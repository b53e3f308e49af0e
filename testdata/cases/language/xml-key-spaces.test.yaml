# XML text with a number is that number's key.
process:
  segno: 1
  process: xml-key-spaces
  correlationSets: {k: {o: message, m: 'xpath(message, "id")'}}
  do: [{receive: o, createInstance: true, correlate: k}, {receive: m, correlate: k}]
tests:
  - {name: xml key spaces, steps: [{send: o, with: 4711.0}, {send: m, with: {$xml: <a><id>47<!-- x -->11</id></a>}}], expect: {status: completed}}
