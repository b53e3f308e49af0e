package expr

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

// fixture is the variables of most tests. The name unset is declared, and has no value.
func fixture(t testing.TB) (*Context, Variables) {
	t.Helper()
	data, err := ParseJSON([]byte(`{
		"order": {"id": 9007199254740993, "note": null, "price": 10.50,
			"lines": [{"sku": "B", "qty": 2, "amount": 0.10}, {"sku": "A", "qty": 1.0, "amount": 0.7}]},
		"xs": [3, 1, 2], "count": 10, "i": 1, "name": "Zoë", "yes": true, "nothing": null}`))
	if err != nil {
		t.Fatal(err)
	}
	values := data.(map[string]any)
	if values["doc"], err = xmltree.ParseText(`<o id="7"><n>4</n><l k="a">x</l><l k="b">y</l></o>`); err != nil {
		t.Fatal(err)
	}
	berlin, err := LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	declared := func(name string) bool {
		_, ok := values[name]
		return ok || name == "unset"
	}
	return &Context{Declared: declared, Zone: berlin}, Variables{values, time.Date(2030, 3, 30, 11, 0, 0, 0, time.UTC)}
}

// checkResults compares the JSON of each expression's value with what is wanted, so digits count.
// A want of "!fault words" is that fault, with those words in its message.
func checkResults(t *testing.T, cases [][2]string) {
	t.Helper()
	c, env := fixture(t)
	for _, tc := range cases {
		p, err := Compile(tc[0], c)
		if err != nil {
			t.Errorf("%s: %v", tc[0], err)
			continue
		}
		v, err := p.Eval(env)
		checkOutcome(t, tc[0], v, err, tc[1])
	}
}

func checkOutcome(t *testing.T, source string, v Value, err error, want string) {
	t.Helper()
	if wantFault, ok := strings.CutPrefix(want, "!"); ok {
		name, words, _ := strings.Cut(wantFault, " ")
		if name == "" {
			name = SubLanguageExecutionFault
		}
		fault, ok := errors.AsType[*Fault](err)
		if !ok || fault.Name != name || !strings.Contains(fault.Message, words) || v != nil {
			t.Errorf("%s: got %s and error %v, want %s: …%s…", source, TypeName(v), err, name, words)
		}
		return
	}
	if err != nil {
		t.Errorf("%s: %v", source, err)
	} else if got := string(JSON(v)); got != want || !wellFormed(v) {
		t.Errorf("%s = %s (%#v), want %s", source, got, v, want)
	}
}

// wellFormed reports whether v is made of the types of Value, each in its one form.
func wellFormed(v Value) bool {
	switch v := v.(type) {
	case nil, bool, int, string, Duration, *xmltree.Node:
		return true
	case Decimal:
		again, _ := ParseNumber(v.String())
		return again == v
	case time.Time:
		name, _ := v.Zone()
		return name == "" || name == "UTC"
	case []any:
		for _, item := range v {
			if !wellFormed(item) {
				return false
			}
		}
		return v != nil
	case map[string]any:
		for _, item := range v {
			if !wellFormed(item) {
				return false
			}
		}
		return v != nil
	}
	return false
}

func TestLiterals(t *testing.T) {
	checkResults(t, [][2]string{
		{`10.50`, `10.50`}, {`-10.50`, `-10.50`}, {`- -1`, `1`}, {`.5`, `0.5`}, {`5.`, `5`}, {`1_000`, `1000`},
		{`1e3`, `1000`}, {`1e-7`, `0.0000001`}, {`1e400`, `1e+400`}, {`007`, `7`}, {`-0`, `0`},
		{`0x2A + 0o52 + 0b101010`, `126`}, {`0xFFFFFFFFFFFFFFFFF`, `295147905179352825855`},
		{`123456789012345678901234567890123456789`, `123456789012345678901234567890123456789`},
		{`0.12345678901234567890123456789012345678`, `0.12345678901234567890123456789012345678`},
		{`-9223372036854775808`, `-9223372036854775808`}, {`"é" + "" == "é" ? 1.10 : 2`, `1.10`},
		{`[null, nil, true, 'a\n', [1]]`, `[null,null,true,"a\n",[1]]`}, {`[]`, `[]`}, {`{}`, `{}`},
		{`{12: 1, b: 2.0, ("a" + "c"): 3, (1.50): 4}`, `{"1.5":4,"12":1,"ac":3,"b":2.0}`},
		{`{([]): 1}`, `! a list cannot be a key`},
		{"${ 1 /* one */ + 2 }", `3`},
	})
}

func TestArithmetic(t *testing.T) {
	checkResults(t, [][2]string{
		{`0.1 + 0.2`, `0.3`}, {`19.99 * 3`, `59.97`}, {`6 / 2`, `3`}, {`7 / 2`, `3.5`}, {`6 / -2`, `-3`},
		{`order.price`, `10.50`}, {`order.price * 1`, `10.5`}, {`order.price * 2`, `21`}, {`-order.price`, `-10.5`},
		{`0.5 - 0.50`, `0`}, {`0 * -1.5`, `0`}, {`order.id + 1`, `9007199254740994`}, {`2500000 * 1.0`, `2500000`},
		{`1 / 3`, `0.3333333333333333333333333333333333`}, {`2 / 3`, `0.6666666666666666666666666666666667`},
		{`9223372036854775807 + 1`, `9223372036854775808`}, {`-9223372036854775808 - 1`, `-9223372036854775809`},
		{`0 - -9223372036854775808`, `9223372036854775808`}, {`-9223372036854775808 / -1`, `9223372036854775808`},
		{`-1 * -9223372036854775808`, `9223372036854775808`}, {`4294967296 * 4294967296`, `18446744073709551616`},
		{`123456789012345678901234567890123456789 + 0`, `123456789012345678901234567890123500000`},
		{`1e6000 + 1e-6000`, `1e+6000`},
		{`7 % 3`, `1`}, {`-7 % 3`, `-1`}, {`7 % -3`, `1`}, {`7.5 % 2`, `1.5`}, {`1e100 % 7`, `4`},
		{`2 ** 10`, `1024`}, {`2 ^ -2`, `0.25`}, {`1.1 ** 2`, `1.21`}, {`4 ** 0.5`, `2`}, {`0 ** 0`, `1`},
		{`-2 ** 2`, `-4`}, {`(-2) ** 3`, `-8`}, {`(-2) ** 2.0`, `4`}, {`10 ** 30`, `1000000000000000000000000000000`},
		{`2 ** 100`, `1267650600228229401496703205376`}, {`2 ** 0.5`, `1.414213562373095048801688724209698`},
		{`1 / 0`, "! division by zero, in `1 / 0`"}, {`0 / 0.0`, `! division by zero`}, {`1 % 0`, `! division by zero`},
		{`0 ** -1`, `! division by zero`}, {`(-8) ** 0.5`, `! negative`},
		{`1e6000 * 1e6000`, `! out of range`}, {`1e-6000 / 1e6000`, `! out of range`},
		{`9 ** 9 ** 9`, `! out of range`}, {`2 ** 1e300`, `! out of range`}, {`1.5 ** 999999999.5`, `! out of range`},
		{`"a" + "b"`, `"ab"`},
		{`"7" + 1`, `! cannot add the text "7" and the number 1 (convert with number() or string())`},
		{`1 + name`, `! cannot add`}, {`name + nothing`, `! and null`}, {`xs + xs`, `! a list and a list`},
		{`name - 1`, `! cannot subtract the number 1 from the text "Zoë"`}, {`name * 2`, `! cannot multiply`},
		{`name / 2`, `! cannot divide`}, {`name % 2`, `! remainder`}, {`name ** 2`, `! power`}, {`-name`, `! - needs a number`},
	})
}

func TestComparisons(t *testing.T) {
	checkResults(t, [][2]string{
		{`0.1 + 0.2 == 0.3`, `true`}, {`3 == 3.00`, `true`}, {`3 != 3.01`, `true`}, {`order.id > 9007199254740992`, `true`},
		{`1 < 1.5 <= 1.50 < 2`, `true`}, {`3 > 2 > 2`, `false`}, {`"a" < "b"`, `true`}, {`-1e400 < -1`, `true`},
		{`[1, {a: 2.0}] == [1.0, {a: 2}]`, `true`}, {`{a: null} == {b: null}`, `false`}, {`[1] == ["1"]`, `false`},
		{`name == null`, `false`}, {`nothing == nil`, `true`}, {`1 != null`, `true`}, {`yes == "true"`, `false`},
		{`doc == doc`, `true`},
		{`"1" == 1`, `! cannot compare the text "1" with the number 1`}, {`1.5 != "x"`, `! cannot compare`},
		{`"10" > 9`, `! cannot compare`}, {`nothing < 1`, `! cannot compare null`}, {`yes < yes`, `! cannot compare`},
		{`now() == "2030"`, `! time()`}, {`duration("1h") > "1m"`, `! duration()`}, {`doc == "4xy"`, `! string()`},
		{`2.0 in xs`, `true`}, {`5 not in xs`, `true`}, {`1.5 in 1..3`, `false`}, {`"id" in order`, `true`},
		{`"note" in order`, `true`}, {`1 in {1: 0}`, `true`}, {`1 in nothing`, `false`}, {`null in order`, `false`},
		{`[1] in [[1.0]]`, `true`}, {`7 in ["7", 8]`, `false`}, {`7 in ["7", null]`, `! cannot compare`},
		{`"o" in name`, `! contains`}, {`1 in 1`, `! a list or a map`},
		{`name contains "o"`, `true`}, {`name not startsWith "Z"`, `false`}, {`name endsWith "ë"`, `true`},
		{`name matches "^Z.+"`, `true`}, {`name matches name + "$"`, `true`}, {`nothing contains "a"`, `false`},
		{`xs contains 1`, `! item in list`}, {`1 matches "1"`, `! needs text`}, {`name matches name + "("`, `! missing closing`},
	})
}

func TestLogicAndNames(t *testing.T) {
	checkResults(t, [][2]string{
		{`false && unset`, `false`}, {`true or unset`, `true`}, {`yes ? 1 : unset`, `1`}, {`not yes || !false`, `true`},
		{`yes && unset`, `!uninitializedVariable unset`}, {`unset ?? 1`, `!uninitializedVariable unset`},
		{`1 && yes`, `! && needs true or false, not the number 1`}, {`!nothing`, `! not null`}, {`1 ? 2 : 3`, `! true or false`},
		{`if i > 1 { "a" } else if yes { "b" } else { "c" }`, `"b"`}, {`1; 2`, `2`},
		{`count + count(xs, # > 1)`, `12`}, {`let len = 2; len + len(xs)`, `5`}, {`let i = i + 1; let j = i * 2; [i, j]`, `[2,4]`},
		{`(let i = 5; i) + i`, `6`}, {`map(xs, {let x = #; count(xs, # < x)})`, `[2,0,1]`},
		{`xs | filter(# > 1) | sum()`, `5`}, {`$env["count"] + $env.i`, `11`}, {`["i" in $env, "j" in $env]`, `[true,false]`},
	})
}

func TestSelection(t *testing.T) {
	checkResults(t, [][2]string{
		{`order.lines[i].sku`, `"A"`}, {`xs[-1]`, `2`}, {`xs[2 / 2.0]`, `1`}, {`xs[1.0]`, `1`}, {`order["note"]`, `null`},
		{`name[2]`, `"ë"`}, {`name[1:]`, `"oë"`}, {`xs[1:]`, `[1,2]`}, {`xs[:-1]`, `[3,1]`}, {`xs[2:1]`, `[]`}, {`xs[-9:9]`, `[3,1,2]`},
		{`1..3`, `[1,2,3]`}, {`3..1`, `[]`}, {`1.0..2.0`, `[1,2]`}, {`1..2.5`, `! whole numbers, not the number 2.5`},
		{`xs[0.5:]`, `! whole numbers`}, {`i[1:]`, `! can be sliced`},
		{`order.prise`, "!selectionFailure order has no key \"prise\" (it has id, lines, note, price), in `order.prise`"},
		{`order.lines[2]`, `!selectionFailure order.lines has no index 2 (its length is 2)`},
		{`order.lines[0].x`, `!selectionFailure order.lines[0] has no key "x"`}, {`xs[-4]`, `!selectionFailure -4`},
		{`xs[0.5]`, `!selectionFailure 0.5`}, {`order.note.x`, `!selectionFailure order.note is null and has no key "x"`},
		{`xs.length`, `!selectionFailure xs is a list`}, {`doc.n`, `!selectionFailure xpath()`},
		{`map(order.lines, .x)`, `!selectionFailure # has no key "x"`},

		{`order?.x`, `null`}, {`order?.x.y[0]`, `null`}, {`order.x?.y`, `null`}, {`nothing?.x`, `null`}, {`xs?.[7]`, `null`},
		{`order?.lines[7].sku`, `null`}, {`nothing?.[1:]`, `null`}, {`nothing?.Year()`, `null`}, {`order?.id`, `9007199254740993`},
		{`order.x.y?.z`, `!selectionFailure "x"`}, {`xs?.[order.x]`, `!selectionFailure "x"`},
		{`order.x ?? 1`, `1`}, {`order.x.y[3].z ?? 1`, `1`}, {`order.x ?? order.y ?? 2`, `2`}, {`order.note ?? 3`, `3`},
		{`false ?? 1`, `false`}, {`xs[9] ?? 0`, `0`}, {`(yes ? order.x : 1) ?? 2`, `2`}, {`name.x ?? 1`, `1`},
		{`order.x ?? order.y`, `!selectionFailure "y"`}, {`xs[order.x] ?? 1`, `!selectionFailure "x"`},
		{`(order.x + 1) ?? 1`, `!selectionFailure "x"`}, {`len(order.x) ?? 1`, `!selectionFailure "x"`},
	})
}

func TestQueries(t *testing.T) {
	checkResults(t, [][2]string{
		{`xpath(doc, "@id")`, `"7"`}, {`xpath(doc, "n + $i")`, `5`}, {`xpathAll(doc, "l/@k")`, `["a","b"]`},
		{`xpathNode(doc, "n")`, `"<n>4</n>"`}, {`number(xpathNode(doc, "n"))`, `4`}, {`doc | xpath("n")`, `"4"`},
		{`map(["a", "b"], {let k = #; xpath(doc, "l[@k = $k]")})`, `["x","y"]`},
		{`map(1..2, xpath(doc, "l[" + string(#) + "]"))`, `["x","y"]`},
		{`xpath(doc, "zip") ?? "none"`, `"none"`}, {`xpath(doc, "zip")`, `!selectionFailure zip`},
		{`xpath(doc, "l") ?? "none"`, `!selectionFailure l`},
		{`xpath(doc, "l" + "[")`, `! is invalid`}, {`xpath(doc, 1)`, `! a path as text`},
		{`xpath(doc, "$" + "unset")`, `!uninitializedVariable unset`},
	})
}

func TestRunawayGrowthIsAFault(t *testing.T) {
	doubled := "let x = [1]; " + strings.Repeat("let x = [x, x]; ", 80)
	nested := "let x = []; " + strings.Repeat("let x = [x]; ", 300)
	checkResults(t, [][2]string{
		{`1..1e15`, `! more than`}, {`-9e18..9e18`, `! more than`}, {`repeat("ab", 1e18)`, `! longer than 256 MiB`},
		{`reduce(1..99, #acc + #acc, "abcde")`, `! longer than 256 MiB`},
		{`let s = repeat("a", 1e5); replace(s, "a", s)`, `! longer than`},
		{`let s = repeat("a", 1e6); join(map(1..1000, s))`, `! longer than`},
		{`split(repeat("a", 2e7), "")`, `! more than`},
		{`reduce(1..99, [#acc, #acc], [])`, `! larger than`}, {`reduce(1..300, [#acc], 0)`, `! nested`},
		{doubled + `string(x)`, `! larger than`}, {doubled + `toJSON(x)`, `! larger than`}, {doubled + `uniq(x)`, `! larger than`},
		{doubled + `flatten(x)`, `! more than`}, {doubled + `x == x`, `true`},
		{nested + `x == x`, `! nested more than 256`}, {nested + `string(x)`, `! nested`}, {nested + `max(x)`, `! nested`},
		{`let s = repeat("a", 1e6); map(1..1e5, s contains "b")`, `! too much work`},
		{`let s = repeat("a", 1e6); let a = map(1..1e3, [s]); map(1..1e5, a == a)`, `! too much work`},
	})
}

func TestLongLists(t *testing.T) {
	checkResults(t, [][2]string{
		{`1..300000 | map(# * 0.01) | filter(# > 1) | sum()`, `450001449.5`},
		{`1..300000 | map(# % 1000) | uniq() | sort("desc") | first()`, `999`},
		{`let big = 1..300000; sum(big, big[#index] + len(big) - len(big[1:]))`, `45000450000`},
	})
}
