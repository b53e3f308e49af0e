# Unusual but valid: builtin names.
segno: 1
process: builtin-names
variables: {count: 0, first: [1], all: 1, len: 2, date: 1, type: x, time: 1, duration: 1s, number: 1, max: 3, now: 1}
do:
  - log: ${count(first, true) + count + len(first) + len + max(max, 1)}
  - wait: ${duration(duration)}
