segno: 1
process: schemas
operations:
  a: {schema: absent.json}   # error: absent.json does not exist
  b: {schema: {type: strng}}   # error: schema.type
  c: {schema: {$ref: "https://schemas.invalid/order.json"}}   # error: not a path from the process's folder
  d: {schema: /schemas/order.json}   # error: not a path from the process's folder
  e: {schema: {$ref: "#/$defs/absent"}}   # error: $defs/absent
  f: {schema: [1]}   # error: JSON Schema
  g: {schema: {pattern: "("}}   # error: schema.pattern
do: [empty]
