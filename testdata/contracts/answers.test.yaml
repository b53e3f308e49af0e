process:
  segno: 1
  process: answers
  partners: {stock: }
  operations:
    stock.count: {schema: stock.xsd}
    stock.price.response: {schema: {properties: {price: {type: number}}}}
  variables: {seen: []}
  output: ${seen}
  faultHandlers:
    - catch: invalidMessage
      do: [assign: {seen: "${fault.message}"}]
  do:
    - flow:
        - sequence: [invoke: stock.count, assign: {seen: "${concat(seen, ['count'])}"}]
        - sequence: [invoke: stock.price, assign: {seen: "${concat(seen, ['price'])}"}]
        - sequence: [wait: 1s, assign: {seen: "${concat(seen, ['timer'])}"}]
tests:
  - name: an answer that a program must look at keeps its turn
    partners:
      stock.count: {reply: {$xml: <stock>3</stock>}, takes: 1s}
      stock.price: {reply: {price: 1}, takes: 1s}
    steps:
      - advance: 1s
      - expect: {status: completed, output: [count, price, timer]}
  - name: XML that does not fit
    partners:
      stock.count: {reply: {$xml: <stock>many</stock>}}
      stock.price: {reply: {price: 1}}
    steps:
      - expect:
          output: "the answer of stock.count does not fit its schema: /stock: 'many' is not a valid value of the atomic type 'xs:int'"
  - name: JSON that does not fit
    partners:
      stock.count: {reply: {$xml: <stock>3</stock>}}
      stock.price: {reply: {price: free}}
    steps:
      - expect:
          output: "the answer of stock.price does not fit its schema: message.price: got string, want number"
