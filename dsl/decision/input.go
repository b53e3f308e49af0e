package decision

import (
	"slices"
	"time"

	"github.com/segno/segno/expr"
)

// input is a column. Place 0 is null, place 2i+2 is points[i], and each odd place is all values between two points.
type input struct {
	name    string
	program *expr.Program
	// kind is the expr.TypeName of its cells' values, or empty if they have none.
	kind string
	// points are the values that its cells name, in order.
	points []expr.Value
	// all has the places that a value can have.
	all set
}

const nullPlace = 0

var (
	booleanType  = expr.TypeName(false)
	numberType   = expr.TypeName(0)
	textType     = expr.TypeName("")
	timeType     = expr.TypeName(time.Time{})
	durationType = expr.TypeName(expr.Duration{})

	conversions = map[string]string{numberType: "number()", textType: "string()", timeType: "time()", durationType: "duration()"}
)

func isOrdered(v expr.Value) bool { return conversions[expr.TypeName(v)] != "" }

// cut finds the places.
func (in *input) cut(cells []*writtenCell) {
	var ordered, namesNull bool
	for _, w := range cells {
		for _, t := range w.tests {
			ordered = ordered || t.equal == nil
			for _, o := range t.operands() {
				if o.value == nil {
					namesNull = true
				} else {
					in.points = append(in.points, o.value)
				}
			}
		}
	}
	if in.kind == booleanType {
		in.points, in.all = []expr.Value{false, true}, set{{nullPlace, nullPlace}, {2, 2}, {4, 4}}
		return
	}
	slices.SortStableFunc(in.points, compare)
	in.points = slices.Clone(slices.CompactFunc(in.points, expr.Equal))
	in.all = set{{nullPlace, 2*len(in.points) + 1}}
	if ordered && !namesNull {
		// An amount that is missing must not slip past every "> 1000".
		in.all[0].from++
	}
}

// place is that of null or of a value of the input's type.
func (in *input) place(v expr.Value) int {
	if v == nil {
		return nullPlace
	}
	i, found := slices.BinarySearchFunc(in.points, v, compare)
	if found {
		return 2*i + 2
	}
	return 2*i + 1
}

// locate is place for any value.
func (in *input) locate(v expr.Value) (int, error) {
	if v == nil && !in.all.has(nullPlace) {
		return 0, expr.Faultf(expr.InvalidExpressionValue, "%s is null, but is compared with %s (to allow that, give it a cell that is null)", in.name, in.kind)
	}
	if v != nil && in.kind != "" && expr.TypeName(v) != in.kind {
		advice := ""
		if function := conversions[in.kind]; function != "" {
			advice = " (convert it under inputs, with " + function + ")"
		}
		return 0, expr.Faultf(expr.InvalidExpressionValue, "%s is %s, %s, but is compared with %s%s", in.name, expr.TypeName(v), show(v), in.kind, advice)
	}
	return in.place(v), nil
}

// places returns those that a cell matches.
func (in *input) places(w *writtenCell) set {
	var spans []span
	for _, t := range w.tests {
		if t.equal != nil {
			place := in.place(t.equal.value)
			spans = append(spans, span{place, place})
			continue
		}
		s := span{nullPlace + 1, in.all.hull().to}
		if t.low != nil {
			if s.from = in.place(t.low.value); t.low.open {
				s.from++
			}
		}
		if t.high != nil {
			if s.to = in.place(t.high.value); t.high.open {
				s.to--
			}
		}
		if s.from > s.to {
			return nil
		}
		spans = append(spans, s)
		if w.negated { // as in DMN, null passes neither a comparison nor its negation
			spans = append(spans, span{nullPlace, nullPlace})
		}
	}
	if w.negated {
		return in.all.without(union(spans))
	}
	return union(spans)
}

// example returns a value in one of the places, as text. It prefers one that the table names.
func (in *input) example(places set) string {
	for _, s := range places {
		if place := max(s.from+s.from%2, 2); place <= s.to {
			return show(in.points[place/2-1])
		}
	}
	gap := places.hull().to
	if gap == nullPlace {
		return "null"
	}
	var ends operands
	if i := gap / 2; i > 0 {
		ends[0] = in.points[i-1]
	}
	if i := gap / 2; i < len(in.points) {
		ends[1] = in.points[i]
	}
	for _, guess := range guesses[in.kind] {
		if v, err := guess.Eval(ends); err == nil && in.place(v) == gap {
			return show(v)
		}
	}
	return "a value that no cell names"
}

// guesses try for a value between a and b, either of which may be null.
var guesses = map[string][]*expr.Program{
	"":           formulas(`1`),
	numberType:   formulas(`floor(a) + 1`, `ceil(b) - 1`, `(a + b) / 2`),
	textType:     formulas(`"other"`, `a + "a"`, `a + " "`, `""`),
	timeType:     formulas(`a + duration("1d")`, `b - duration("1d")`, `a + (b - a) / 2`),
	durationType: formulas(`a + duration("1h")`, `b - duration("1h")`, `(a + b) / 2`),
}
