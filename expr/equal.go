package expr

import (
	"math"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

// Equal reports whether a and b are the same throughout: numbers by value, times by instant,
// durations by length and XML as XML. Values nested deeper than MaxDepth are not compared.
func Equal(a, b Value) bool {
	c := equality{limit: math.MaxInt}
	return c.equal(a, b, 0) && !c.tooDeep
}

type equality struct {
	tooDeep bool
	visits  int
	limit   int                  // of visits; past it the answer means nothing
	known   map[[2]identity]bool // large parts found equal: shared ones are compared only once
}

func (c *equality) equal(a, b Value, depth int) bool {
	c.visits++
	switch x := a.(type) {
	case nil, bool:
		return a == b
	case string:
		c.visits += len(x) / 256
		return a == b
	case int:
		if y, ok := b.(int); ok {
			return x == y
		}
		return isNumeric(b) && orderNumbers(a, b) == 0
	case Decimal:
		return a == b || isNumeric(b) && orderNumbers(a, b) == 0
	case time.Time:
		y, ok := b.(time.Time)
		return ok && x.Equal(y)
	case Duration:
		y, ok := b.(Duration)
		return ok && orderDurations(x, y) == 0
	case *xmltree.Node:
		y, ok := b.(*xmltree.Node)
		return ok && (x == y || xmltree.Equal(x, y))
	case []any:
		y, ok := b.([]any)
		return ok && len(x) == len(y) && c.equalContainers(a, b, depth)
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && len(x) == len(y) && c.equalContainers(a, b, depth)
	}
	return false
}

// equalContainers compares two lists, or two maps, of one length.
func (c *equality) equalContainers(a, b Value, depth int) bool {
	if depth >= MaxDepth {
		c.tooDeep = true
		return true // a difference elsewhere must be found whichever way a map is walked
	}
	if c.visits > c.limit {
		return true
	}
	if c.known != nil && c.known[[2]identity{identityOf(a), identityOf(b)}] {
		return true
	}
	before := c.visits
	switch x := a.(type) {
	case []any:
		for i, other := range b.([]any) {
			if !c.equal(x[i], other, depth+1) {
				return false
			}
		}
	case map[string]any:
		for key, other := range b.(map[string]any) {
			if item, ok := x[key]; !ok || !c.equal(item, other, depth+1) {
				c.visits = before // how far it got depends on the map's order, and a budget must not
				return false
			}
		}
	}
	if c.visits-before >= worthRemembering && depth > 0 {
		if c.known == nil {
			c.known = map[[2]identity]bool{}
		}
		c.known[[2]identity{identityOf(a), identityOf(b)}] = true
	}
	return true
}
