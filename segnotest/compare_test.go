package segnotest

import (
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
)

func TestCompare(t *testing.T) {
	data := func(text string) expr.Value {
		v, err := expr.ParseData([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	long := strings.Repeat("a", 500)
	for _, c := range []struct {
		expected, actual expr.Value
		want             string
	}{
		{data(`{"a": [1.0]}`), data(`{"a": [1]}`), ""},
		{[]any{"2030-01-01T13:00:00+01:00", "24h"}, []any{noon, expr.Duration{Days: 1}}, ""},
		{data(`<a xmlns="urn:a" x="1" y="2"/>`), data(`<p:a xmlns:p="urn:a" y="2" x="1"></p:a>`), ""},
		{"1", 1, `v differs: expected "1" (text), but it is 1 (a number)`},
		{nil, false, `v differs: expected null, but it is false`},
		{"noon", noon, `v differs: expected "noon" (text), but it is 2030-01-01T12:00:00Z (a time)`},
		{"1h", expr.Duration{Clock: time.Minute}, `v differs: expected 1h, but it is 1m`},
		{"x", data(`<a>x</a>`), `v differs: expected "x" (text), but it is <a>x</a> (XML)`},
		{data(`[1, 2]`), data(`[1]`), `v differs at v[1]: expected 2, but it is missing`},
		{data(`[1]`), data(`[1, 2]`), `v differs at v[1]: 2 was not expected`},
		{data(`{"a": null}`), data(`{}`), `v differs at v.a: expected null, but it is missing`},
		{data(`{"a": [{}]}`), data(`{"a": [{"b c": null}]}`), `v differs at v.a[0]["b c"]: null was not expected`},
		{data(`<a><b/><b><c>1</c></b></a>`), data(`<a><b/><b><c>2</c></b></a>`), `v differs at v/b[2]/c[1]: expected <c>1</c>, but it is <c>2</c>`},
		{long + "x", long + "y", `v differs: expected "…` + long[:20] + `x", but it is "…` + long[:20] + `y", from character 501 on`},
	} {
		if got := compare(c.expected, c.actual, time.UTC).of("v"); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
