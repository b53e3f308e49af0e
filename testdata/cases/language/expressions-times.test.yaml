# Expressions over times and durations.
process:
  segno: 1
  process: times
  do: [empty]
  output:
    - '${string(time("2032-01-31") + duration("P1M"))}'
    - '${time("2030-01-02") - now() == duration("24h")}'
    - '${duration("1d") > duration("1h")}'
    - '${duration("1h") + duration("30m") == duration("90m")}'
    - '${duration("1h") * 2 == duration("2h")}'
    - '${time("2030-01-01T01:00:00+01:00") == now()}'
    - '${now().Year() + duration("90m").Hours()}'
    - '${now().Format("2006-01-02")}'
    - '${date("2030-01-02") > now()}'
    - '${date("02/01/2030", "02/01/2006").Day()}'
    - '${now().In(timezone("Europe/Berlin")).Hour()}'
    - '${now().Add(duration("1h")) > now()}'
tests:
  - name: each gives its value
    input: {d: 1.50, z: 0, s: "1", n: null, l: [1, 2, 3], doc: {$xml: <a><b>1</b><b>2</b></a>}}
    expect:
      output:
        - "2032-02-29T00:00:00Z"   # string(time("2032-01-31") + duration("P1M"))
        - true   # time("2030-01-02") - now() == duration("24h")
        - true   # duration("1d") > duration("1h")
        - true   # duration("1h") + duration("30m") == duration("90m")
        - true   # duration("1h") * 2 == duration("2h")
        - true   # time("2030-01-01T01:00:00+01:00") == now()
        - 2031.5   # now().Year() + duration("90m").Hours()
        - 2030-01-01   # now().Format("2006-01-02")
        - true   # date("2030-01-02") > now()
        - 2   # date("02/01/2030", "02/01/2006").Day()
        - 1   # now().In(timezone("Europe/Berlin")).Hour()
        - true   # now().Add(duration("1h")) > now()
