segno: 1
process: for-each
do:
  - {forEach: i, do: [empty]}   # error: neither
  - {forEach: i, in: [1], from: 1, to: 2, do: [empty]}   # error: not both
  - {forEach: i, from: 1, do: [empty]}   # error: missing to
  - {forEach: i, to: 1, do: [empty]}   # error: missing from
  - {forEach: i, in: [1]}   # error: "do"
  - {forEach: i, in: items, do: [empty]}   # error: a list
  - {forEach: i, in: input.lines, do: [empty]}   # error: ${input.lines}
  - {forEach: i, from: 1.5, to: ten, do: [empty]}   # error: from must be && to must be
  - {forEach: i, from: -1, to: 4294967296, do: [empty]}   # error: from must be && to must be
  - {forEach: i, in: "${[i]}", do: [empty]}   # error: not in scope here
  - {forEach: i, in: [1], parallel: 0, do: [empty]}   # error: at least 1
  - {forEach: i, in: [1], completeAfter: -1, do: [empty]}   # error: at least 0
  - {forEach: i, in: [1], successfulOnly: true, do: [empty]}   # error: completeAfter
  - {forEach: i, in: [1], collect: 1, do: [empty]}   # error: into
  - {forEach: i, in: [1], into: all, do: [empty]}   # error: collect
  - {forEach: in, in: [1], do: [empty]}   # error: reserved
