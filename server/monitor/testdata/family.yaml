segno: 1
process: family
uses: [review.yaml]
do:
  - {call: review, with: "${input}"}
