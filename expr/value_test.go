package expr

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/segno/segno/expr/xmltree"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]Value{
		"0": 0, "-0": 0, "-12": -12, "1e3": 1000, "1.5E+1": 15, "0e99": 0,
		"10.50": Decimal{"10.50"}, "1.50e1": Decimal{"15.0"}, "-0.00": Decimal{"0.00"}, "25e-4": Decimal{"0.0025"},
		"9223372036854775808": Decimal{"9223372036854775808"}, "1e40": Decimal{"1" + strings.Repeat("0", 40)},
		"12.50e300": Decimal{"1.250e+301"}, "-1e-300": Decimal{"-1e-300"},
	} {
		if got, ok := ParseNumber(text); !ok || got != want || !wellFormed(got) {
			t.Errorf("%s: got %#v, want %#v", text, got, want)
		}
	}
	for _, text := range []string{
		"", "-", "+1", "01", "1.", ".5", "1e", "1e+", "0x1F", "1_0", "1e1_0", " 1", "NaN", "1e6145", "1e-6145",
		"1e999999999999", "0." + strings.Repeat("1", maxDigits),
	} {
		if got, ok := ParseNumber(text); ok {
			t.Errorf("%.20q is read as %v", text, got)
		}
	}
}

// Numbers this short never need rounding, so exact fractions say what every result must be.
func TestArithmeticAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() (Value, *big.Rat) {
		text := strconv.Itoa(random.IntN(2e9)-1e9) + "e" + strconv.Itoa(random.IntN(16)-8)
		v, _ := ParseNumber(text)
		r, _ := new(big.Rat).SetString(text)
		return v, r
	}
	for range 2000 {
		a, x := pick()
		b, y := pick()
		for operator, want := range map[byte]*big.Rat{'+': new(big.Rat).Add(x, y), '-': new(big.Rat).Sub(x, y), '*': new(big.Rat).Mul(x, y)} {
			v, err := calculate(operator, a, b)
			if got, _ := new(big.Rat).SetString(Text(v)); err != nil || got.Cmp(want) != 0 || !wellFormed(v) {
				t.Fatalf("%v %c %v = %v, %v", a, operator, b, v, err)
			}
		}
		if orderNumbers(a, b) != x.Cmp(y) {
			t.Fatalf("%v and %v are misordered", a, b)
		}
	}
}

func TestFixedPointAgreesWithApd(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func() Value {
		units := []int64{math.MinInt64, math.MaxInt64, -1, 0, int64(random.Uint64()) >> random.IntN(64)}[min(random.IntN(20), 4)]
		v, _ := ParseNumber(strconv.FormatInt(units, 10) + "e-" + strconv.Itoa(max(0, random.IntN(26)-8)))
		return v
	}
	for range 5000 {
		a, b := pick(), pick()
		x, _, _ := apd.NewFromString(Text(a))
		y, _, _ := apd.NewFromString(Text(b))
		for operator, apply := range map[byte]func(z, x, y *apd.Decimal) (apd.Condition, error){
			'+': computing.Add, '-': computing.Sub, '*': computing.Mul, '/': computing.Quo, '%': computing.Rem,
		} {
			var z apd.Decimal
			_, err := apply(&z, x, y)
			want, _ := fromComputed(&z, err)
			if got, ok := calculateFixed(operator, a, b); ok && got != want {
				t.Fatalf("%v %c %v = %v, want %v", a, operator, b, got, want)
			}
		}
	}
}

func TestNumberViews(t *testing.T) {
	if n, ok := Int(Decimal{"3.00"}); n != 3 || !ok {
		t.Errorf("Int(3.00) = %d, %v", n, ok)
	}
	for _, v := range []Value{Decimal{"3.5"}, Decimal{"9223372036854775808"}, "3", nil} {
		if _, ok := Int(v); ok {
			t.Errorf("%v is an int", v)
		}
	}
	if f, ok := Float(Decimal{"0.25"}); f != 0.25 || !ok {
		t.Errorf("Float(0.25) = %v, %v", f, ok)
	}
	for f, want := range map[float64]Value{0.1: Decimal{"0.1"}, 3: 3, 1e15: 1_000_000_000_000_000, 1e-7: Decimal{"0.0000001"}, math.Inf(1): nil} {
		if got, err := fromFloat(f); got != want || (err != nil) != (want == nil) {
			t.Errorf("fromFloat(%v) = %#v, %v", f, got, err)
		}
	}
}

func TestKeyText(t *testing.T) {
	node, _ := xmltree.ParseText("<id>4711</id>")
	for _, v := range []Value{4711, Decimal{"4711.00"}, "4711", node} {
		if key, ok := KeyText(v); key != "4711" || !ok {
			t.Errorf("the key of %v is %q, %v", v, key, ok)
		}
	}
	for _, v := range []Value{nil, []any{1}, map[string]any{}} {
		if _, ok := KeyText(v); ok {
			t.Errorf("%v is a key", v)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]string{
		"100ms": "100ms", "90s": "1m30s", "1h30m": "1h30m", " 3d ": "3d", "1.5d": "1d12h", "2w": "14d", "0": "0s", "72h": "72h",
		"-1h30m": "-1h30m", "1µs": "1us", "0.3333333333333333333333333333333333s": "333.333333ms", "61.25s": "1m1.25s",
		"P1M": "P1M", "P14M2W": "P1Y2M14D", "PT1M": "1m", "P1DT0,5S": "1d0.5s", "-P1Y": "-P1Y", "P0.5Y": "P6M", "P1DT-1H": "P1DT-1H",
	} {
		if d, err := ParseDuration(text); err != nil || d.String() != want {
			t.Errorf("%q: got %v, %v, want %s", text, d, err, want)
		}
	}
	for _, text := range []string{"", "5", "h", "1x", "1M", "P", "PT", "P1DT", "P1H", "P1S", "1h1h", "1h-1m", "--1h", "1..5s", "P0.5M", "P99999Y", "9999999h", "1e3s"} {
		if d, err := ParseDuration(text); err == nil {
			t.Errorf("%q is read as %v", text, d)
		}
	}
	_, err := AsDuration(5)
	checkOutcome(t, "AsDuration", nil, err, "!invalidExpressionValue the number 5")
	_, err = AsTime("noon", nil)
	checkOutcome(t, "AsTime", nil, err, `!invalidExpressionValue "noon"`)
}

func TestDurationsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	part := func(limit int64) int64 { return int64(random.IntN(3)-1) * (random.Int64N(limit) >> random.IntN(40)) }
	for range 2000 {
		d := Duration{int(part(maxMonths)), int(part(maxDays)), time.Duration(part(math.MaxInt64))}
		if again, err := ParseDuration(d.String()); again != d || err != nil {
			t.Fatalf("%#v is written %s and read as %#v, %v", d, d, again, err)
		}
	}
}

func TestAfterAndTimes(t *testing.T) {
	start := time.Date(2032, 1, 31, 9, 0, 0, 0, time.UTC)
	for n, want := range map[int]string{1: "2032-02-29", 2: "2032-03-31", 13: "2033-02-28", -2: "2031-11-30"} {
		if got := Text(Duration{Months: 1}.Times(n).After(start, nil)); got != want+"T09:00:00Z" {
			t.Errorf("%d months on is %s, want %s", n, got, want)
		}
	}
	if got := (Duration{1, -1, time.Hour}).Times(math.MaxInt); got != (Duration{maxMonths, -maxDays, math.MaxInt64}) {
		t.Errorf("an overflow gives %#v", got)
	}
}

func TestParseJSON(t *testing.T) {
	const clean = `{"a":[1,-2.50,true,null,{}],"é":"<\"\\\n\u0001😀"}`
	saved := "{\"\\u00e9\" : \"<\\\"\\\\\\n\\u0001\\ud83d\\ude00\",\r\n \"a\": [1, -2.50, true, null, { }]}\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	large, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, saved, "\ufeff" + clean, little, large} {
		v, err := ParseData([]byte(text))
		checkOutcome(t, text, v, err, clean)
	}
	for text, want := range map[string]string{
		``: "is empty", `[`: "text ends", `[1, ]`: "no comma after the last", `[NaN]`: "no NaN", `1 // a`: "no comments",
		`["a\ud800"]`: `column 4: \ud800 is half`, `"\udc00\ud800"`: "column 2: \\udc00", `{"\uD83D\u0041":1}`: "surrogate",
		`"\ud83d\ude00\ude00"`: "column 14", `"\ud800`: "surrogate", `"\\ud800`: "closing quote", `"\ud8zz"`: "escape",
		`{'a': 1}`: "only quote", "```json": "code fence",
		`[1,]`: "column 4: expected a value", `[,1]`: "expected a value", `{"a":1,}`: "expected a key", `[1 2]`: "','",
		"{\"a\":1,\n \"a\":2}": `line 2, column 2: duplicate key "a"`, `{} x`: "nothing after", `{'a':1}`: "double quotes",
		`{"a" 1}`: "':'", `01`: "not a number", `1e999999`: "out of range", `"a`: "closing quote", `"\`: "closing quote", `"\q"`: "escape",
		"\"caf\xe9\"": "0xE9 is not UTF-8", "\ufeff\"\xe9\"": "0xE9 is not UTF-8", "[\x001\x00]\x00": "UTF-16", strings.Repeat("[", 257): "nested more than 256",
	} {
		if _, err := ParseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
	if v, err := ParseData([]byte("\ufeff\n<a>1</a>")); TypeName(v) != "XML" || err != nil {
		t.Errorf("XML is read as %v, %v", v, err)
	}
	if v, err := ParseData([]byte("<a>")); v != nil || err == nil {
		t.Errorf("broken XML is read as %#v, %v", v, err)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a": [1.50e3, -0, "\u00e9\n", null, true], "b": {}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := ParseJSON(data)
		if err != nil {
			return
		}
		if again, err := ParseJSON(JSON(v)); err != nil || !reflect.DeepEqual(v, again) {
			t.Errorf("%s reads back as %v, %v", JSON(v), again, err)
		}
		if data[0] < 0x80 && !json.Valid(data) {
			t.Errorf("%q is not JSON", data)
		}
	})
}

func TestSizeAndEqualOnSharedLists(t *testing.T) {
	build := func(levels, width int, leaf Value) Value {
		for range levels {
			leaf = []any{leaf, leaf}[:width]
		}
		return leaf
	}
	small := map[string]any{"key": build(14, 2, "text")}
	if got, ok := Size(small, 1<<20); !ok || got < len(JSON(small)) || got > len(JSON(small))*5/4 {
		t.Errorf("Size is %d, %v; its JSON has %d bytes", got, ok, len(JSON(small)))
	}
	for _, tc := range []struct {
		v     Value
		limit int
		want  bool
	}{
		{small, 1000, false}, {build(200, 2, 1), math.MaxInt, false},
		{build(MaxDepth, 1, 1), 1000, true}, {build(MaxDepth+1, 1, 1), 1000, false},
	} {
		if _, ok := Size(tc.v, tc.limit); ok != tc.want {
			t.Errorf("within %d: got %v", tc.limit, ok)
		}
	}
	for _, v := range []Value{build(200, 2, 1), build(100_000, 1, 1)} {
		if err := ToGo(v, new(any)); err == nil || !strings.Contains(Text(v), "too large or too deeply nested") {
			t.Errorf("a value beyond writing gives %.40s, %v", Text(v), err)
		}
	}
	if !Equal(build(200, 2, 1), build(200, 2, Decimal{"1.0"})) || Equal(build(200, 2, 1), build(200, 2, 2)) {
		t.Error("exponential lists are compared wrongly")
	}
}

func TestGoValues(t *testing.T) {
	type line struct {
		ID    uint64   `json:"id" xml:"id,attr"`
		Price Decimal  `json:"price" xml:"-"`
		Every Duration `json:"every" xml:"every"`
	}
	in := line{math.MaxUint64, Decimal{"10.50"}, Duration{Days: 3}}
	v, err := FromGo(in)
	checkOutcome(t, "a struct", v, err, `{"every":"3d","id":18446744073709551615,"price":10.50}`)
	var out line
	if err := ToGo(v, &out); err != nil || out != in {
		t.Errorf("ToGo gives %v, %v", out, err)
	}

	list := []any{int64(1), 0.1, json.Number("1.10"), []byte("a"), []any(nil), time.Unix(0, 0).In(time.FixedZone("CET", 3600))}
	v, err = FromGo(map[string]any{"list": list})
	list[0] = "changed"
	checkOutcome(t, "a map", v, err, `{"list":[1,0.1,1.10,"YQ==",null,"1970-01-01T01:00:00+01:00"]}`)
	list[0] = list
	for _, x := range []any{list, math.NaN(), make(chan int)} {
		if _, err := FromGo(x); err == nil {
			t.Errorf("a %T is accepted", x)
		}
	}

	node, _ := xmltree.ParseText(`<l id="7"><every>1h</every></l>`)
	var same *xmltree.Node
	var markup string
	var number any
	for _, err := range []error{ToGo(node, &same), ToGo(node, &markup), ToGo(node, &out), ToGo(Decimal{"1.10"}, &number)} {
		if err != nil {
			t.Error(err)
		}
	}
	if same != node || markup != node.String() || out.ID != 7 || out.Every.Clock != time.Hour || number != json.Number("1.10") {
		t.Errorf("got %v, %q, %v, %#v", same, markup, out, number)
	}
}
