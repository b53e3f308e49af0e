package codec_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
)

func write(v expr.Value, limit int) ([]byte, error) {
	c := codec.Writer(limit)
	c.Value(1, &v)
	c.End()
	return c.Bytes()
}

func read(data []byte) (v expr.Value, err error) {
	c := codec.Reader(data)
	c.Value(1, &v)
	c.End()
	return v, c.Err()
}

func everyKind(t testing.TB) []any {
	json, err := expr.ParseJSON([]byte(`[null, true, false, 0, -9223372036854775808, 10.50, 1e400, "", "a\u0000é", [], {}, {"b": [1], "a": null}]`))
	xml, err2 := expr.ParseData([]byte(`<p:a xmlns:p="urn:p" k="1&#10;2">x<!--c--><b/></p:a>`))
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	return append(json.([]any), xml, expr.Duration{Months: -1, Days: 2, Clock: time.Nanosecond},
		time.Date(9999, 12, 31, 23, 59, 59, 999, time.FixedZone("", -3600)), time.Time{})
}

func TestValuesComeBackAsTheyWere(t *testing.T) {
	for _, want := range everyKind(t) {
		data, err := write(want, math.MaxInt)
		got, err2 := read(data)
		if err != nil || err2 != nil || reflect.TypeOf(got) != reflect.TypeOf(want) || !bytes.Equal(expr.JSON(got), expr.JSON(want)) {
			t.Errorf("%#v came back as %#v (%v, %v)", want, got, err, err2)
		}
	}
}

func TestCutDataIsDamaged(t *testing.T) {
	data, _ := write(everyKind(t), math.MaxInt)
	for n := range data {
		if _, err := read(data[:n]); !errors.Is(err, codec.ErrDamaged) {
			t.Errorf("%d of %d bytes gave %v", n, len(data), err)
		}
	}
}

func TestWritingStopsAtTheLimit(t *testing.T) {
	var huge expr.Value
	for range 100 {
		huge = []any{huge, huge}
	}
	if data, err := write(huge, 1000); !errors.Is(err, codec.ErrTooLarge) || len(data) > 1100 {
		t.Fatalf("it wrote %d bytes, with %v", len(data), err)
	}
}

func TestALaterReleaseReadsAnEarlierRecordButNotTheReverse(t *testing.T) {
	type record struct{ old, added int }
	earlier := func(c *codec.Coder, r *record) { codec.Int(c, 1, &r.old); c.End() }
	later := func(c *codec.Coder, r *record) { codec.Int(c, 1, &r.old); codec.Int(c, 2, &r.added); c.End() }
	carry := func(from, to func(*codec.Coder, *record)) (got record, err error) {
		w := codec.Writer(100)
		from(w, &record{1, 2})
		data, _ := w.Bytes()
		r := codec.Reader(data)
		to(r, &got)
		return got, r.Err()
	}
	if got, err := carry(earlier, later); err != nil || got != (record{old: 1}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := carry(later, earlier); !errors.Is(err, codec.ErrDamaged) {
		t.Errorf("a field was dropped in silence: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	seed, _ := write(everyKind(f), math.MaxInt)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := read(data); err == nil {
			if _, err := write(v, math.MaxInt); err != nil {
				t.Fatalf("what was read cannot be written: %v", err)
			}
		}
	})
}

func TestWritersShareNothing(t *testing.T) {
	sizes := []int{1, 4000, 4093, 5000, 2, 100_000, 3}
	var written [][]byte
	for i, size := range sizes {
		failed := codec.Writer(0)
		failed.Fail(codec.ErrTooDeep)
		_, _ = failed.Bytes()

		w, text := codec.Writer(1<<20), strings.Repeat(string(rune('a'+i)), size)
		codec.String(w, 1, &text)
		data, err := w.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		written = append(written, data)
	}
	for i, data := range written {
		var text string
		if codec.String(codec.Reader(data), 1, &text); text != strings.Repeat(string(rune('a'+i)), sizes[i]) {
			t.Errorf("the text of %d bytes was overwritten", sizes[i])
		}
	}
}
