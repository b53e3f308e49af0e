package expr

import (
	"testing"

	upstream "github.com/expr-lang/expr/builtin"
)

func TestEveryBuiltinOfExprLangExists(t *testing.T) {
	for _, name := range upstream.Names {
		if _, ok := builtins[name]; !ok && loops[name] == nil {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestNumberFunctions(t *testing.T) {
	checkResults(t, [][2]string{
		{`[abs(-1.50), abs(0), abs(-9223372036854775808)]`, `[1.5,0,9223372036854775808]`}, {`abs(name)`, `! abs() needs`},
		{`map([0.5, 1.5, 2.5, -0.5, -2.5, 0.49, -0.4, 7], round(#))`, `[1,2,3,-1,-3,0,0,7]`},
		{`[round(2.675, 2), round(1.005, 2), round(10.50, 2), round(1250, -2), round(5, -9999999), round(1.5, 9999999)]`, `[2.68,1.01,10.5,1300,0,1.5]`},
		{`map([1.1, -1.1, -0.001, 0.001, 2.0], [ceil(#), floor(#), int(#)])`, `[[2,1,1],[-1,-2,-1],[0,-1,0],[1,0,0],[2,2,2]]`},
		{`[ceil(1.001, 2), floor(1.009, 2)]`, `[1.01,1]`}, {`round("1")`, `! round() needs a number, not the text "1"`},
		{`[fixed(337.5, 2), fixed(2.675, 2), fixed(-0.001, 2), fixed(12, 1), fixed(1e3, 2), fixed(2.5, 0)]`, `[337.50,2.68,0.00,12.0,1000.00,3]`},
		{`fixed(1, -1)`, `! from 0 to 34 places`},
		{`round(1, 0.5)`, `! a whole number`},
		{`[log2(8), log2(1), log2(0.25), round(log2(10), 5)]`, `[3,0,-2,3.32193]`}, {`log2(0)`, `! above zero`},
		{`[max(1, 2.50), min(xs), max([5, 7], 9, [[3, 12]]), max([]), min("b", "a")]`, `[2.50,1,12,null,"a"]`},
		{`max(1, "2")`, `! cannot compare`}, {`max([null])`, `! cannot compare`},
		{`[mean(0.1, 0.2), mean(xs), mean([]), median(xs), median([4, 1.5, 2, 9]), median([])]`, `[0.15,2,0,2,3,0]`},
		{`mean(["1"])`, `! needs numbers`}, {`median(null)`, `! needs numbers`},
		{`[sum(order.lines, .amount), sum([]), sum([10.50]), sum([9223372036854775807, 1])]`, `[0.8,0,10.5,9223372036854775808]`},
		{`sum(["a"])`, `! sum() needs`}, {`sum(["1h", "1d"], duration(#))`, `"1d1h"`}, {`sum([1, duration("1h")])`, `! cannot add`},
		{`[bitand(10, 12.0), bitor(10, 12), bitxor(10, 12), bitnand(10, 12), bitnot(10)]`, `[8,14,6,2,-11]`},
		{`[bitshl(45, 2), bitshr(-45, 2), bitushr(-5, 2), bitshl(1, 64), bitshr(1, 99)]`, `[180,-12,4611686018427387902,18446744073709551616,0]`},
		{`bitshl(1, -1)`, `! not negative`}, {`bitshl(1, 1e15)`, `! out of range`}, {`bitand(1.5, 1)`, `! a whole number`},
	})
}

func TestConversions(t *testing.T) {
	checkResults(t, [][2]string{
		{`map([" 007 ", "+1.50", "-.5", "5.", "1E3", 2], number(#))`, `[7,1.50,-0.5,5,1000,2]`},
		{`[float("0.1") + float(2), int("12"), int("-1.9"), int(1e30)]`, `[2.1,12,-1,1000000000000000000000000000000]`},
		{`number("1,5")`, `! the text "1,5" is not a number`}, {`number("")`, `! not a number`}, {`number("1..5")`, `! not a number`},
		{`float("NaN")`, `! not a number`}, {`number("1e999999999")`, `! not a number`}, {`int(null)`, `! not null`},
		{`map([1e21, 10.50, null, yes, [1, "a"], doc], string(#))`, `["1000000000000000000000","10.50","null","true","[1,\"a\"]","4xy"]`},
		{`map([null, yes, 1, 1e30, 1.0, "", [], {}, now(), duration("1s"), doc], type(#)) | join(" ")`,
			`"nil bool int int float string array map time.Time time.Duration xml"`},
		{`toJSON({b: [1.10], a: "<"})`, `"{\n  \"a\": \"<\",\n  \"b\": [\n    1.10\n  ]\n}"`},
		{`fromJSON('[0.10, 9007199254740993]')`, `[0.10,9007199254740993]`}, {`fromJSON("{")`, `! line 1, column 2`},
		{`toBase64(name)`, `"Wm/Dqw=="`}, {`fromBase64("Wm/Dqw==")`, `"Zoë"`},
		{`fromBase64("?")`, `! not base64`}, {`fromBase64("/w==")`, `! not UTF-8`},
	})
}

func TestTextFunctions(t *testing.T) {
	checkResults(t, [][2]string{
		{`[trim(" a "), trim("_a_", "_"), trimPrefix("ab", "a"), trimSuffix("ab", "b"), trimPrefix(" a")]`, `["a","a","b","a","a"]`},
		{`[upper(name), lower(name), len(name)]`, `["ZOË","zoë",3]`}, {`upper(1)`, `! upper() needs text, not the number 1`},
		{`[split("a,b,c", ","), split("a,b,c", ",", 2), splitAfter("a,b", ","), split("ab", ""), split("a", ",", 0), split("a,b", ",", 1e15)]`,
			`[["a","b","c"],["a","b,c"],["a,","b"],["a","b"],[],["a","b"]]`},
		{`[replace("aaa", "a", "bb"), replace("aaa", "a", "", 2), repeat("ab", 2.0), repeat("", 1e18)]`, `["bbbbbb","a","abab",""]`},
		{`repeat("a", -1)`, `! not negative`},
		{`[indexOf("ëab", "b"), lastIndexOf("ëbb", "b"), indexOf("a", "z"), hasPrefix(name, "Z"), hasSuffix(name, "Z")]`, `[2,2,-1,true,false]`},
		{`[join(["a", "b"], ", "), join([1, 2.50]), join([])]`, `["a, b","12.50",""]`}, {`join([null])`, `! not null`},
	})
}

func TestListFunctions(t *testing.T) {
	checkResults(t, [][2]string{
		{`[all(xs, # > 0), all(xs, # > 1), any(xs, # > 2), none(xs, # > 2), one(xs, # > 2), one(xs, # > 1)]`, `[true,false,true,false,true,false]`},
		{`[all([], false), any([], true), none([], true), one([], true)]`, `[true,false,true,false]`},
		{`any([1, "x"], # == 1)`, `true`}, {`all(xs, #)`, `! all() needs true or false`}, {`map(order, #)`, `! map() needs a list, not a map`},
		{`[find(xs, # < 3), findIndex(xs, # < 3), findLast(xs, # < 3), findLastIndex(xs, # < 3), find(xs, false), findIndex(xs, false)]`, `[1,1,2,2,null,null]`},
		{`[filter(xs, # > 1.5), filter(xs, false), map(xs, # * #index), count([true, false, true])]`, `[[3,2],[],[0,1,4],2]`},
		{`[reduce(xs, #acc * #), reduce(xs, #acc + #, 0.5), reduce([], #acc, 1)]`, `[6,6.5,1]`}, {`reduce([], #acc)`, `! initial value`},
		{`reduce(xs, #acc + count(xs, # > #acc), 0)`, `3`},
		{`groupBy([1, 1.0, 2, null], #)`, `{"1":[1,1.0],"2":[2],"null":[null]}`}, {`groupBy(xs, # > 1)[true]`, `[3,2]`},
		{`groupBy(order.lines, .qty)[1][0].sku`, `"A"`}, {`groupBy(xs, [#])`, `! cannot be a key`},
		{`[sort([10, 9.5, -1, 1e30]), sort(["b", "a"]), sort(xs, "desc"), sort([]), xs]`, `[[-1,9.5,10,1000000000000000000000000000000],["a","b"],[3,2,1],[],[3,1,2]]`},
		{`sortBy(order.lines, .sku) | map(.amount)`, `[0.7,0.10]`}, {`sortBy(1..6, # % 2, "desc")`, `[1,3,5,2,4,6]`},
		{`sort([1, "a"])`, `! cannot compare`}, {`sort(xs, "up")`, `! "asc" or "desc"`},
		{`uniq([1, 1.0, "1", [2], [2.00], {a: 1}, {a: 1.0}, null, null, duration("1d"), duration("24h")])`, `[1,"1",[2],{"a":1},null,"1d"]`},
		{`len(uniq(concat(xpathAll(doc, "l"), xpathAll(doc, "l"))))`, `2`},
		{`[first(xs), last(xs), first([]), last(null), get(xs, 9), get(xs, -1), get(order, "x"), get(null, 1)]`, `[3,2,null,null,null,2,null,null]`},
		{`first(1)`, `! needs a list`}, {`len(null)`, `! not null`}, {`take(xs, -1)`, `! not negative`},
		{`[take(xs, 2), take(xs, 9), concat(take(xs, 1), [7]), reverse(xs), flatten([1, [2, [3]], []]), concat([]), xs]`,
			`[[3,1],[3,1,2],[3,7],[2,1,3],[1,2,3],[],[3,1,2]]`},
	})
}

func TestMapFunctions(t *testing.T) {
	checkResults(t, [][2]string{
		{`let m = {c: 1, a: 2, b: 3}; [keys(m), values(m), toPairs(m), len(m)]`, `[["a","b","c"],[2,3,1],[["a",2],["b",3],["c",1]],3]`},
		{`fromPairs([["a", 1], [2.0, 2], ["a", 3]])`, `{"2":2,"a":3}`}, {`fromPairs([[1]])`, `! [key, value]`},
		{`merge({a: 1, b: 2}, {b: 3}, {})`, `{"a":1,"b":3}`}, {`keys(xs)`, `! keys() needs a map, not a list`},
	})
}

// The fixture's now is noon in Berlin on the day before summer time starts.
func TestTimes(t *testing.T) {
	checkResults(t, [][2]string{
		{`now()`, `"2030-03-30T12:00:00+01:00"`},
		{`now() + duration("1d")`, `"2030-03-31T12:00:00+02:00"`}, {`duration("24h") + now()`, `"2030-03-31T13:00:00+02:00"`},
		{`now().UTC() + duration("1d")`, `"2030-03-31T10:00:00Z"`}, {`now() + duration("1d") - now()`, `"23h"`},
		{`now() - duration("P1M")`, `"2030-02-28T12:00:00+01:00"`}, {`now().AddDate(1, -1, 1)`, `"2031-03-01T12:00:00+01:00"`},
		{`time("2030-07-01")`, `"2030-07-01T00:00:00+02:00"`}, {`time("2030-07-01T08:00:00.5-05:00")`, `"2030-07-01T08:00:00.5-05:00"`},
		{`time("2030-03-31 02:30:00")`, `"2030-03-31T03:30:00+02:00"`}, {`time("2030-10-27T02:30")`, `"2030-10-27T02:30:00+02:00"`},
		{`now() == time("2030-03-30T11:00:00Z")`, `true`}, {`now() < now() + duration("1ns")`, `true`},
		{`let a = time("0001-01-01T00:00:00Z"); a + (now() - a) == now()`, `true`},
		{`time("2030-02-" + "30")`, `! is not a time`}, {`time(i)`, `! is not a time`}, {`now() + duration("P9000Y")`, `! out of range`},
		{`now() + "1d"`, `! convert with`}, {`now() + 1`, `! cannot add`},

		{`date("2023-08-14")`, `"2023-08-14T00:00:00+02:00"`}, {`date("14.08.23", "02.01.06", "Asia/Tokyo")`, `"2023-08-14T00:00:00+09:00"`},
		{`date("Mon, 14 Aug 2023 10:00:00 GMT")`, `"2023-08-14T10:00:00Z"`}, {`date("Mon, 14 Aug 2023 10:00:00 CEST")`, `"2023-08-14T10:00:00+02:00"`},
		{`date("Mon, 14 Aug 2023 10:00:00 PDT")`, `! the zone PDT`}, {`date("x")`, `! not a date`}, {`date("x", "2006")`, `! layout`},
		{`now().In(timezone("America/New_York"))`, `"2030-03-30T07:00:00-04:00"`}, {`now().UTC().Local().Hour()`, `12`},
		{`"Local" | trim() | timezone()`, `! IANA`}, {`"localtime" | trim() | timezone()`, `! IANA`}, {`now().In("Mars/Olympus")`, `! IANA`},
		{`let t = now(); [t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Weekday(), t.YearDay()]`, `[2030,3,30,12,0,0,6,89]`},
		{`[now().Weekday().String(), now().Month().String(), now().Format("2 Jan MST")]`, `["Saturday","March","30 Mar +0100"]`},
		{`let t = time("1970-01-01T00:00:01.5Z"); [t.Unix(), t.UnixMilli(), t.Before(now()), t.Compare(t), t.Sub(t.Add(duration("1m")))]`, `[1,1500,true,0,"-1m"]`},
		{`time("2030-03-31T12:00").Truncate(duration("1d"))`, `"2030-03-31T00:00:00+01:00"`},
		{`time("2030-01-01T10:40:00+05:30").Round(duration("1h"))`, `"2030-01-01T11:00:00+05:30"`},
		{`now().Truncate(duration("P1M"))`, `! without months`}, {`name.Year()`, `! has no method Year()`}, {`now().Hours()`, `! has no method`},
	})
}

func TestDurations(t *testing.T) {
	checkResults(t, [][2]string{
		{`let d = duration("90m"); [d + d, d - d, -d, d * 2, 0.5 * d, d / 4, d / duration("1h"), abs(-d)]`, `["3h","0s","-1h30m","3h","45m","22m30s",1.5,"1h30m"]`},
		{`[duration("3d") / 2, duration("1d") / 3, duration("P1Y") / 4, duration("P1M") - duration("1d")]`, `["1d12h","8h","P3M","P1M-1D"]`},
		{`[duration("1d") == duration("24h"), duration("P1M") > duration("30d"), duration("P1M") < duration("31d")]`, `[true,true,true]`},
		{`let d = duration("1d30m"); [d.Hours(), d.Minutes(), d.Seconds(), d.Milliseconds(), d.Round(duration("1h")), d.Truncate(duration("1d"))]`,
			`[24.5,1470,88200,88200000,"25h","1d"]`},
		{`duration("P1M") / 2`, `! fraction of a month`}, {`duration("1h") / 0`, `! division by zero`},
		{`duration("1h") / duration("0s")`, `! division by zero`}, {`duration("1h") * 1e30`, `! too long`},
		{`duration(name)`, `! "Zoë" is not a duration`}, {`duration(count)`, `! is not a duration`},
	})
}
