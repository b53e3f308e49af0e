segno: 1
process: review
output: ${answer.data}
do:
  - milestone: asked
    with: ${input}
  - task: quote
    with: ${input}
    into: answer
    candidates: clerks
    schema:
      type: object
      required: [parts, grade, amount, approved]
      $defs:
        part: {type: object, required: [sku], properties: {sku: {type: string, minLength: 3}, quantity: {type: integer, minimum: 1}}}
      properties:
        approved: {type: boolean}
        amount: {type: number, maximum: 1000}
        grade: {enum: [low, 2.50, high], description: How urgent it is}
        parts: {type: array, minItems: 1, items: {$ref: "#/$defs/part"}}
        comment: {type: string}
        deliverTo: {type: object, required: [city], properties: {city: {type: string}, day: {type: string, format: date}}}
        extra: {}
  - milestone: priced
