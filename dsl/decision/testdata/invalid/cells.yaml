segno: 1
decision: cells
hitPolicy: collect
constants: {limit: 5}
inputs: {n: input.n, tier: input.tier}
rules:
  - {then: 1, when: {n: [1, 2, 3], tier: gold}}
  - {then: 1, when: {n: "7"}} # error: "7" is text, but elsewhere n is compared with a number
  - {then: 1, when: {n: 100-500}} # error: is text
  - {then: 1, when: {n: 3d}} # error: is a duration
  - {then: 1, when: {n: "=> 5"}} # error: unknown comparison
  - {then: 1, when: {n: "≤ 5"}} # error: unknown comparison
  - {then: 1, when: {n: "<"}} # error: a value is missing
  - {then: 1, when: {n: "< 1,000"}} # error: has a comma
  - {then: 1, when: {n: "< 5 EUR"}} # error: cannot compare with "5 EUR"
  - {then: 1, when: {n: "> 1 and < 5"}} # error: cannot compare
  - {then: 1, when: {n: "< true"}} # error: cannot compare
  - {then: 1, when: {n: "< limit"}} # error: also a name
  - {then: 1, when: {n: "< ${limt}"}} # error: did you mean "limit"
  - {then: 1, when: {n: "< ${tier}"}} # error: cannot use tier
  - {then: 1, when: {n: "< ${now()}"}} # error: cannot use now()
  - {then: 1, when: {n: "${{a: 1}}"}} # error: cannot hold a map
  - {then: 1, when: {n: "[5..1]"}} # error: no value of n
  - {then: 1, when: {n: "[5..5)"}} # error: no value of n
  - {then: 1, when: {n: "[5..)"}} # error: a value is missing
  - {then: 1, when: {n: "[1..5"}} # error: not a range
  - {then: 1, when: {n: "[1-5]"}} # error: not a range
  - {then: 1, when: {n: []}} # error: empty list
  - {then: 1, when: {n: [[1]]}} # error: not a list
  - {then: 1, when: {n: {min: 1}}} # error: not a map
  - {then: 1, when: {tier: "gold, silver"}} # error: has a comma
  - {then: 1, when: {tier: [not(gold), silver]}} # error: whole cell
  - {then: 1, when: {tier: not(a) or not(b)}} # error: no expression
  - {then: 1, when: {tier: not()}} # error: expected a value
  - {then: 1, when: {tier: –}} # error: expected a value
  - {then: 1, when: {tier: “gold”}} # error: these quotes
  - {then: 1, when: {tier: '"a" b'}} # error: one whole text
  - then: 1
    when:
      tier: # error: the cell is empty
      n: >5 # error: the cell is empty
