# Unusual but valid: into twice.
segno: 1
process: into-twice
partners: {p: }
do: [{invoke: p.a, into: x}, {invoke: p.a, into: x}, {scope: , do: [{invoke: p.a, into: y}]}, {scope: , do: [{invoke: p.a, into: y}]}]
