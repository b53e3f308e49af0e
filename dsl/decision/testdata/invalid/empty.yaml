inputs: [a] # error: needs segno && needs decision && must be a map
rules: [] # error: at least one rule
aggregate: sum # error: unique gives one
