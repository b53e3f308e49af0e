# Unusual but valid: nested undo.
segno: 1
process: nested-undo
partners: {p: }
do: [{invoke: p.a, compensationHandler: [{invoke: p.b, compensationHandler: [{log: "${request}"}]}]}]
