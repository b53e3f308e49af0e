segno: 1
decision: overlap
inputs: {n: input.n, tier: input.tier, day: time(input.day), rush: input.rush}
rules:
  - {name: small, when: {n: "<= 100"}, then: 1}
  - {when: {n: "[100.0..200)"}, then: 1} # error: row 2 overlaps row 1 (small) on line 5: both match n = 100
  - {when: {n: "(200..200.5)", tier: not(gold)}, then: 1}
  - {when: {n: "(200..300)", tier: not(iron)}, then: 1} # error: both match n = 200.25 and tier = "other"
  - {when: {n: 400, day: "> 2030-01-01"}, then: 1}
  - {when: {n: 400, day: "> 2029-01-01", rush: not(true)}, then: 1} # error: n = 400, day = 2030-01-02T00:00:00Z and rush = false
  - {when: {n: 50}, and: tier == "gold", then: 1}
  - {when: {n: 200, teir: gold}, then: 1} # error: unknown input
  - {when: {n: 200}, then: 1}
