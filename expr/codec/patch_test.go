package codec_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
)

// edit returns a value with a few random changes, sharing the rest with the original.
func edit(random *rand.Rand, v expr.Value, fresh []any) expr.Value {
	anything := func() expr.Value { return fresh[random.IntN(len(fresh))] }
	switch v := v.(type) {
	case []any:
		switch list := slices.Clone(v); {
		case len(v) == 0 || random.IntN(3) == 0:
			return append(list, anything(), anything())
		case random.IntN(6) == 0:
			return list[random.IntN(2) : len(v)-random.IntN(min(2, len(v)))]
		default:
			i := random.IntN(len(v))
			list[i] = edit(random, v[i], fresh)
			return list
		}
	case map[string]any:
		m, key := maps.Clone(v), fmt.Sprint(random.IntN(4))
		if m[key] = edit(random, v[key], fresh); random.IntN(5) == 0 {
			delete(m, key)
		}
		return m
	case string:
		return v + " and some more text"
	}
	return anything()
}

func TestAPatchMakesTheNextValue(t *testing.T) {
	random, fresh := rand.New(rand.NewPCG(1, 1)), everyKind(t)
	stored := func(v expr.Value) (expr.Value, []byte) {
		data, err := write(v, math.MaxInt)
		back, err2 := read(data)
		if err != nil || err2 != nil {
			t.Fatal(err, err2)
		}
		return back, data
	}
	var before expr.Value = map[string]any{"0": fresh, "1": "text"}
	for range 3000 {
		after := edit(random, edit(random, before, fresh), fresh)
		patch, ok := codec.Diff(before, after)
		base, _ := stored(before)
		patch, _ = stored(patch)
		patched, fits := codec.Apply(base, patch)
		_, got := stored(patched)
		if _, want := stored(after); !ok || !fits || !bytes.Equal(got, want) {
			t.Fatalf("%s patched with %s gave %s, want %s", expr.JSON(before), expr.JSON(patch), expr.JSON(patched), expr.JSON(after))
		}
		before = after
	}
}

func TestListsThatShareTheirPartsAreNotCompared(t *testing.T) {
	var before expr.Value = 1
	for range 50 {
		before = []any{before, before, before, before}
	}
	if _, ok := codec.Diff(before, []any{before, before, before, before}); ok {
		t.Fatal("it made a patch")
	}
}
