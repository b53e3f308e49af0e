package expr

import (
	"cmp"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

// conversion names the function that would make a and b alike, if one is text or XML that could
// spell the other. To call such values unequal would hide a mistake, so comparing them is a fault.
func conversion(a, b Value) string {
	for range 2 {
		_, isText := a.(string)
		_, isXML := a.(*xmltree.Node)
		if isText || isXML {
			switch b.(type) {
			case int, Decimal:
				return "number() or string()"
			case time.Time:
				return "time()"
			case Duration:
				return "duration()"
			case string:
				if isXML {
					return "string()"
				}
			}
		}
		a, b = b, a
	}
	return ""
}

// cannot explains that an operation does not apply to a and b.
func cannot(operation string, a, b Value) error {
	advice := ""
	if function := conversion(a, b); function != "" {
		advice = " (convert with " + function + ")"
	}
	return failf("cannot "+operation+"%[3]s", culprit(a), culprit(b), advice)
}

func cannotCompare(a, b Value) error { return cannot("compare %s with %s", a, b) }

// equal is Equal within the budget.
func (e *evaluation) equal(a, b Value) (bool, error) {
	c := equality{limit: (workBudget - e.spent) / visitCost}
	same := c.equal(a, b, 0)
	if same && c.tooDeep {
		return false, errDeepValue
	}
	return same, e.spend(c.visits, visitCost)
}

func equalityOperator(want bool) operator {
	return func(e *evaluation, a, b Value) (Value, error) {
		if conversion(a, b) != "" {
			return nil, cannotCompare(a, b)
		}
		same, err := e.equal(a, b)
		return same == want, err
	}
}

// orderValues compares two numbers, texts, times or durations.
func orderValues(a, b Value) (int, error) {
	switch x := a.(type) {
	case int:
		if y, ok := b.(int); ok {
			return cmp.Compare(x, y), nil
		}
	case string:
		if y, ok := b.(string); ok {
			return cmp.Compare(x, y), nil
		}
	case time.Time:
		if y, ok := b.(time.Time); ok {
			return x.Compare(y), nil
		}
	case Duration:
		if y, ok := b.(Duration); ok {
			return orderDurations(x, y), nil
		}
	}
	if isNumeric(a) && isNumeric(b) {
		return orderNumbers(a, b), nil
	}
	return 0, cannotCompare(a, b)
}

func orderOperator(holds func(order int) bool) operator {
	return func(_ *evaluation, a, b Value) (Value, error) {
		order, err := orderValues(a, b)
		return holds(order), err
	}
}

func isIn(e *evaluation, item, container Value) (Value, error) {
	switch container := container.(type) {
	case nil:
		return false, nil
	case map[string]any:
		_, found, err := e.lookUp(container, item)
		return found, err
	case []any:
		for _, other := range container {
			if same, err := e.equal(item, other); same || err != nil {
				return same, err
			}
		}
		return false, checkComparable(item, container)
	case string:
		return nil, failf("in needs a list or a map, not text (write text contains part)")
	}
	return nil, failf("in needs a list or a map, not %s", culprit(container))
}

// checkComparable refuses to look for 7 in ["7", "8"], where nothing is of its type.
func checkComparable(item Value, list []any) error {
	var mismatch Value
	for _, other := range list {
		if TypeName(other) == TypeName(item) {
			return nil
		}
		if mismatch == nil && conversion(item, other) != "" {
			mismatch = other
		}
	}
	if mismatch != nil {
		return cannotCompare(item, mismatch)
	}
	return nil
}
