segno: 1
process: link-ends
variables: {total: 0}
do:
  - {empty: , sources: [outside]}   # error: under links of a flow
  - flow:
      - {empty: , sources: [unheard, shipped, twice, same, again]}
      - {empty: , sources: [twice]}   # error: already has a source
      - {empty: , targets: [unsent, twice]}
      - {empty: , targets: [twice]}   # error: already has a target
      - {empty: , targets: [shiped]}   # error: did you mean "shipped"
      - {empty: , targets: [same, again]}   # error: same source and the same target
    links:
      - unheard   # error: no target
      - unsent   # error: no source
      - unused   # error: no source and no target
      - shipped
      - twice
      - twice   # error: duplicate
      - same
      - again
  - flow:
      - {empty: , sources: {a: totl > 1}}   # error: did you mean "total"
      - {empty: , sources: {b: [1]}}   # error: must be an expression
      - {empty: , targets: [a], joinCondition: a && b}   # error: targets
      - {empty: , targets: [b], joinCondition: total > 1}   # error: only the links
      - {empty: , joinCondition: a}   # error: needs targets
    links: [a, b]
  - flow: [empty]
    links: [own]   # error: no source and no target
    sources: [own]   # error: a flow around this activity
