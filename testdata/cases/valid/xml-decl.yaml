# Unusual but valid: xml decl.
segno: 1
process: xml-decl
do: [log: {$xml: '<?xml version="1.0"?><!-- c --><a xml:lang="en">${input < 3 && true}<![CDATA[${input}]]></a>'}]
