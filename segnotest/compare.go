package segnotest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/trace"
)

// The most characters that a failure shows of a whole value, and of a part or an item of a list.
const (
	valueWidth = 600
	itemWidth  = 120
)

// difference is the first place at which two values differ.
type difference struct{ path, problem string }

// of describes the difference in a value of that name. It is "" for nil.
func (d *difference) of(name string) string {
	switch {
	case d == nil:
		return ""
	case d.path == "":
		return name + " differs: " + d.problem
	}
	return name + " differs at " + name + d.path + ": " + d.problem
}

func (d *difference) under(step string) *difference {
	if d != nil {
		d.path = step + d.path
	}
	return d
}

// compare returns nil if the values are equal. Text stands for a time or a duration, as it must in JSON.
func compare(expected, actual expr.Value, zone *time.Location) *difference {
	if expr.Equal(expected, actual) {
		return nil
	}
	switch want := expected.(type) {
	case string:
		return compareText(want, actual, zone)
	case []any:
		if got, ok := actual.([]any); ok {
			return compareLists(want, got, zone)
		}
	case map[string]any:
		if got, ok := actual.(map[string]any); ok {
			return compareMaps(want, got, zone)
		}
	case *xmltree.Node:
		if got, ok := actual.(*xmltree.Node); ok {
			return compareXML(want, got)
		}
	}
	return unequal(expected, actual)
}

func unequal(expected, actual expr.Value) *difference {
	want, got := trace.Value(expected, itemWidth), trace.Value(actual, itemWidth)
	if wantType, gotType := expr.TypeName(expected), expr.TypeName(actual); wantType != gotType && expected != nil && actual != nil {
		want, got = want+" ("+wantType+")", got+" ("+gotType+")"
	}
	return &difference{problem: "expected " + want + ", but it is " + got}
}

func compareText(expected string, actual expr.Value, zone *time.Location) *difference {
	var meant expr.Value
	var err error
	switch got := actual.(type) {
	case string:
		return compareCharacters([]rune(expected), []rune(got))
	case time.Time:
		meant, err = expr.AsTime(expected, zone)
	case expr.Duration:
		meant, err = expr.ParseDuration(expected)
	default:
		return unequal(expected, actual)
	}
	if err != nil {
		return unequal(expected, actual)
	}
	return compare(meant, actual, zone)
}

// compareCharacters shows texts that differ from shortly before they do.
func compareCharacters(expected, actual []rune) *difference {
	same := 0
	for same < min(len(expected), len(actual)) && expected[same] == actual[same] {
		same++
	}
	if same < itemWidth/2 {
		return unequal(string(expected), string(actual))
	}
	from := same - itemWidth/6
	d := unequal("…"+string(expected[from:]), "…"+string(actual[from:]))
	d.problem += fmt.Sprintf(", from character %d on", same+1)
	return d
}

func compareLists(expected, actual []any, zone *time.Location) *difference {
	for i := range max(len(expected), len(actual)) {
		var d *difference
		switch {
		case i == len(expected):
			d = surplus(actual[i])
		case i == len(actual):
			d = missing(expected[i])
		default:
			d = compare(expected[i], actual[i], zone)
		}
		if d != nil {
			return d.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func compareMaps(expected, actual map[string]any, zone *time.Location) *difference {
	for _, key := range slices.Sorted(maps.Keys(expected)) {
		got, ok := actual[key]
		if !ok {
			return missing(expected[key]).under(keyStep(key))
		}
		if d := compare(expected[key], got, zone); d != nil {
			return d.under(keyStep(key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(actual)) {
		if _, ok := expected[key]; !ok {
			return surplus(actual[key]).under(keyStep(key))
		}
	}
	return nil
}

func missing(expected expr.Value) *difference {
	return &difference{problem: "expected " + trace.Value(expected, itemWidth) + ", but it is missing"}
}

func surplus(actual expr.Value) *difference {
	return &difference{problem: trace.Value(actual, itemWidth) + " was not expected"}
}

var plainKey = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

func keyStep(key string) string {
	if plainKey.MatchString(key) {
		return "." + key
	}
	return "[" + quote(key) + "]"
}

// compareXML goes down to the first child that differs, as long as both elements have as many.
func compareXML(expected, actual *xmltree.Node) *difference {
	want, got := children(expected), children(actual)
	if len(want) == len(got) {
		seen := map[string]int{}
		for i, child := range want {
			name := child.Name(0).String()
			if seen[name]++; !xmltree.Equal(child, got[i]) {
				return compareXML(child, got[i]).under(fmt.Sprintf("/%s[%d]", name, seen[name]))
			}
		}
	}
	return unequal(expected, actual)
}

func children(element *xmltree.Node) []*xmltree.Node {
	var positions []int
	for at := element.Content(0); at < element.End(0); at = element.End(at) {
		if element.Kind(at) == xmltree.Element {
			positions = append(positions, at)
		}
	}
	return element.Detach(positions...)
}
