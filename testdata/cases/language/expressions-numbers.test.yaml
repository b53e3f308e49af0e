# Expressions over numbers, and the forms that bind and choose.
process:
  segno: 1
  process: numbers
  do: [empty]
  output:
    - "${round(2.5)}"
    - "${round(-2.5)}"
    - "${1 / 3}"
    - "${-7 % 3}"
    - "${5.5 % 2}"
    - "${2 ** 64}"
    - "${2 ** -1}"
    - "${9223372036854775807 + 1}"
    - '${int("12") + int(2.9) + float("0.1")}'
    - '${number("01.50")}'
    - "${abs(-0.1) + ceil(0.2) + floor(-0.2)}"
    - "${bitand(6, 3) + bitshl(1, 4)}"
    - "${let x = 2; x * x}"
    - "${1 < input.d < 2}"
    - "${0 * -1}"
tests:
  - name: each gives its value
    input: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
    expect:
      output:
        - 3   # round(2.5)
        - -3   # round(-2.5)
        - 0.3333333333333333333333333333333333   # 1 / 3
        - -1   # -7 % 3
        - 1.5   # 5.5 % 2
        - 18446744073709551616   # 2 ** 64
        - 0.5   # 2 ** -1
        - 9223372036854775808   # 9223372036854775807 + 1
        - 14.1   # int("12") + int(2.9) + float("0.1")
        - 1.5   # number("01.50")
        - 0.1   # abs(-0.1) + ceil(0.2) + floor(-0.2)
        - 18   # bitand(6, 3) + bitshl(1, 4)
        - 4   # let x = 2; x * x
        - true   # 1 < input.d < 2
        - 0   # 0 * -1
