# Expressions over lists and maps.
process:
  segno: 1
  process: collections
  do: [empty]
  output:
    - "${input.n == 1}"
    - "${input.d in [1.5]}"
    - "${[input.d] == [1.5]}"
    - "${uniq([1, 1.0, 2])}"
    - "${mean([0.1, 0.2])}"
    - "${median([0.1, 0.2, 0.4, 9])}"
    - "${max(0.1, input.d) + min([3, 2])}"
    - "${sort([10, 9, input.d])}"
    - '${sortBy([{a: 2}, {a: 10}], .a, "desc")}'
    - "${groupBy([1, 2, 3], # % 2)}"
    - "${keys({b: 1, a: 2, c: 3})}"
    - "${values({b: 1, a: 2, c: 3})}"
    - "${fromPairs(toPairs({b: 1, a: 2}))}"
    - "${fromJSON('{\"a\":9007199254740993}').a}"
    - "${reduce(1..4, #acc * #, 1)}"
    - "${map(input.l, #index + #)}"
    - "${input.l[1:]}"
    - "${input.l[3] ?? 7}"
    - "${input.x.y.z ?? 7}"
    - "${input?.x?.y}"
    - "${input.n?.y.z}"
    - "${map([{a: 1}, {}], .a ?? 0)}"
    - '${get(input, "x")}'
    - "${first([])}"
    - '${"x" in input}'
    - '${if input.z == 0 { "a" } else { "b" }}'
    - "${input.l | filter(# > 1) | sum()}"
    - "${count(input.l, # > 1) + findIndex(input.l, # == 2)}"
    - "${flatten([[1], [2, [3]]])}"
    - "${take(reverse(input.l), 2)}"
    - "${sum([])}"
tests:
  - name: each gives its value
    input: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
    expect:
      output:
        - false   # input.n == 1
        - true   # input.d in [1.5]
        - true   # [input.d] == [1.5]
        - [1, 2]   # uniq([1, 1.0, 2])
        - 0.15   # mean([0.1, 0.2])
        - 0.3   # median([0.1, 0.2, 0.4, 9])
        - 3.5   # max(0.1, input.d) + min([3, 2])
        - [1.5, 9, 10]   # sort([10, 9, input.d])
        - [{a: 10}, {a: 2}]   # sortBy([{a: 2}, {a: 10}], .a, "desc")
        - {"0": [2], "1": [1, 3]}   # groupBy([1, 2, 3], # % 2)
        - [a, b, c]   # keys({b: 1, a: 2, c: 3})
        - [2, 1, 3]   # values({b: 1, a: 2, c: 3})
        - {a: 2, b: 1}   # fromPairs(toPairs({b: 1, a: 2}))
        - 9007199254740993   # fromJSON('{"a":9007199254740993}').a
        - 24   # reduce(1..4, #acc * #, 1)
        - [1, 3, 5]   # map(input.l, #index + #)
        - [2, 3]   # input.l[1:]
        - 7   # input.l[3] ?? 7
        - 7   # input.x.y.z ?? 7
        - null   # input?.x?.y
        - null   # input.n?.y.z
        - [1, 0]   # map([{a: 1}, {}], .a ?? 0)
        - null   # get(input, "x")
        - null   # first([])
        - false   # "x" in input
        - a   # if input.z == 0 { "a" } else { "b" }
        - 5   # input.l | filter(# > 1) | sum()
        - 3   # count(input.l, # > 1) + findIndex(input.l, # == 2)
        - [1, 2, 3]   # flatten([[1], [2, [3]]])
        - [3, 2]   # take(reverse(input.l), 2)
        - 0   # sum([])
