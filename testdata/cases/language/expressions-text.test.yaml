# Expressions over text.
process:
  segno: 1
  process: text
  do: [empty]
  output:
    - "${1.10 * 2}|${input.d}|${1e20 * 10}|${1 / 10000000}"
    - '${string(0.1 + 0.2) + string([1, "a"])}'
    - '${[type(1), type(1.5), type("a"), type(nil), type([]), type({})]}'
    - '${len("héé")}'
    - '${"héé"[1:2]}'
    - '${repeat("a", 2) + split("a,b", ",")[1] + trim(" c ")}'
    - "a${nil}${[1, nil]}${{b: 1, a: '<'}}"
    - "${'}'}$${x}$$"
    - '${fromBase64(toBase64("é"))}'
    - "${instance.id}"
    - '${join(map(input.l, string(#)), "-")}'
    - '${"a" matches "^a" && "abc" contains "b"}'
    - "${0 * -1}${round(-0.4)}"
tests:
  - name: each gives its value
    input: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
    expect:
      output:
        - "2.2|1.50|1000000000000000000000|0.0000001"   # {1.10 * 2}|{input.d}|{1e20 * 10}|{1 / 10000000}
        - '0.3[1,"a"]'   # string(0.1 + 0.2) + string([1, "a"])
        - [int, float, string, nil, array, map]   # [type(1), type(1.5), type("a"), type(nil), type([]), type({})]
        - 3   # len("héé")
        - é   # "héé"[1:2]
        - aabc   # repeat("a", 2) + split("a,b", ",")[1] + trim(" c ")
        - 'anull[1,null]{"a":"<","b":1}'   # a{nil}{[1, nil]}{{b: 1, a: '<'}}
        - "}$${x}$$"   # {'}'}${x}$$
        - é   # fromBase64(toBase64("é"))
        - "1"   # instance.id
        - 1-2-3   # join(map(input.l, string(#)), "-")
        - true   # "a" matches "^a" && "abc" contains "b"
        - "00"   # {0 * -1}{round(-0.4)}
