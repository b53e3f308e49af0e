# Unusual but valid: start in scope.
segno: 1
process: start-in-scope
do: [{scope: , do: [sequence: [{receive: o, createInstance: true}]]}]
