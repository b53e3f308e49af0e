package expr

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// A loop is a function that runs a predicate over the items of a list.
type loop func(*iteration) (Value, error)

var loops = map[string]loop{
	"all":           func(it *iteration) (Value, error) { i, err := it.find(0, 1, false); return i < 0, err },
	"any":           func(it *iteration) (Value, error) { i, err := it.find(0, 1, true); return i >= 0, err },
	"none":          func(it *iteration) (Value, error) { i, err := it.find(0, 1, true); return i < 0, err },
	"one":           (*iteration).one,
	"count":         (*iteration).count,
	"find":          finder(1, false),
	"findIndex":     finder(1, true),
	"findLast":      finder(-1, false),
	"findLastIndex": finder(-1, true),
	"filter":        (*iteration).filter,
	"map":           func(it *iteration) (Value, error) { return it.results() },
	"sum":           (*iteration).sum,
	"groupBy":       (*iteration).groupBy,
	"sortBy":        (*iteration).sortBy,
	"reduce":        (*iteration).reduce,
}

// A predicate is the compiled part of a loop.
type predicate struct {
	function         string
	body             evaluator
	cost             int       // of running body once
	extra            evaluator // the third argument, if there is one
	item, index, acc int       // slots
}

// An iteration is one run of a loop.
type iteration struct {
	*predicate
	e     *evaluation
	items []any
}

// loop compiles a call whose number of arguments the parser has checked.
func (c *compiler) loop(name string, run loop, arguments []ast.Node) evaluator {
	list, p := c.compile(arguments[0]), &predicate{function: name + "()"}
	if len(arguments) > 2 {
		p.extra = c.compile(arguments[2])
	}
	outer, nodes := len(c.locals), c.nodes
	p.item, p.index = c.declare("#"), c.declare("#index")
	if name == "reduce" {
		p.acc = c.declare("#acc")
	}
	if p.body = c.readLocal("#"); len(arguments) > 1 {
		p.body = c.compile(arguments[1].(*ast.PredicateNode).Node)
	}
	c.locals, p.cost = c.locals[:outer], itemCost+(c.nodes-nodes)*visitCost
	return func(e *evaluation) (Value, error) {
		v, err := list(e)
		if err != nil {
			return nil, err
		}
		items, ok := v.([]any)
		if !ok {
			return nil, needs(name, "a list", v)
		}
		return run(&iteration{p, e, items})
	}
}

func (it *iteration) enter(i int) error {
	it.e.locals[it.item], it.e.locals[it.index] = it.items[i], i
	return it.e.spend(1, it.cost)
}

func (it *iteration) result(i int) (Value, error) {
	if err := it.enter(i); err != nil {
		return nil, err
	}
	return it.body(it.e)
}

func (it *iteration) results() (_ []any, err error) {
	if err := it.e.spend(len(it.items), itemCost); err != nil {
		return nil, err
	}
	results := make([]any, len(it.items))
	for i := range results {
		if results[i], err = it.result(i); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// find returns the first index, going from start by step, at which the predicate is want; or -1.
func (it *iteration) find(start, step int, want bool) (int, error) {
	for i := start; 0 <= i && i < len(it.items); i += step {
		if err := it.enter(i); err != nil {
			return -1, err
		}
		holds, err := it.e.boolean(it.body, it.function)
		if err != nil {
			return -1, err
		}
		if holds == want {
			return i, nil
		}
	}
	return -1, nil
}

func finder(step int, wantIndex bool) loop {
	return func(it *iteration) (Value, error) {
		start := 0
		if step < 0 {
			start = len(it.items) - 1
		}
		i, err := it.find(start, step, true)
		switch {
		case i < 0:
			return nil, err
		case wantIndex:
			return i, nil
		}
		return it.items[i], nil
	}
}

func (it *iteration) eachMatch(visit func(item Value)) error {
	i, err := it.find(0, 1, true)
	for ; i >= 0; i, err = it.find(i+1, 1, true) {
		visit(it.items[i])
	}
	return err
}

func (it *iteration) count() (Value, error) {
	n := 0
	err := it.eachMatch(func(Value) { n++ })
	return n, err
}

func (it *iteration) one() (Value, error) {
	n, err := it.count()
	return n == 1, err
}

func (it *iteration) filter() (Value, error) {
	matches := []any{}
	err := it.eachMatch(func(item Value) { matches = append(matches, item) })
	return matches, err
}

func (it *iteration) sum() (Value, error) {
	total := Value(0)
	for i := range it.items {
		v, err := it.result(i)
		if err != nil {
			return nil, err
		}
		if _, isDuration := v.(Duration); isDuration && i == 0 {
			total = Duration{}
		} else if !isDuration && !isNumeric(v) {
			return nil, needs("sum", "numbers or durations", v)
		}
		if total, err = plus(it.e, total, v); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func (it *iteration) groupBy() (Value, error) {
	keys, err := it.results()
	if err != nil {
		return nil, err
	}
	groups := map[string]any{}
	for i, key := range keys {
		name := "null"
		if key != nil {
			if name, err = mapKey(key); err != nil {
				return nil, err
			}
		}
		group, _ := groups[name].([]any)
		groups[name] = append(group, it.items[i])
	}
	return groups, it.e.spend(len(groups), entryCost)
}

func (it *iteration) sortBy() (_ Value, err error) {
	var direction Value = "asc"
	if it.extra != nil {
		if direction, err = it.extra(it.e); err != nil {
			return nil, err
		}
	}
	keys, err := it.results()
	if err != nil {
		return nil, err
	}
	return it.e.sorted("sortBy", it.items, keys, direction)
}

// sorted returns items in the order of their keys. Those with equal keys stay in their order.
func (e *evaluation) sorted(function string, items, keys []any, direction Value) ([]any, error) {
	sign, ok := 0, false
	if name, isText := direction.(string); isText {
		sign, ok = sortDirections[name]
	}
	if !ok {
		return nil, needs(function, `"asc" or "desc"`, direction)
	}
	if err := e.spend(len(items), 8*itemCost); err != nil {
		return nil, err
	}
	indexes := make([]int, len(items))
	for i := range indexes {
		if _, err := orderValues(keys[max(i-1, 0)], keys[i]); err != nil {
			return nil, err
		}
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(i, j int) int {
		if order, _ := orderValues(keys[i], keys[j]); order != 0 {
			return order * sign
		}
		return i - j
	})
	sorted := make([]any, len(items))
	for at, i := range indexes {
		sorted[at] = items[i]
	}
	return sorted, nil
}

var sortDirections = map[string]int{"asc": 1, "desc": -1}

func (it *iteration) reduce() (acc Value, err error) {
	start := 0
	switch {
	case it.extra != nil:
		acc, err = it.extra(it.e)
	case len(it.items) == 0:
		err = failf("reduce() of an empty list needs an initial value")
	default:
		acc, start = it.items[0], 1
	}
	for i := start; i < len(it.items) && err == nil; i++ {
		it.e.locals[it.acc] = acc
		acc, err = it.result(i)
	}
	if err != nil {
		return nil, err
	}
	// Feeding a list back into itself is how one expression builds a value that nothing could hold.
	if _, ok := Size(acc, maxTextBytes); !ok {
		return nil, errHugeValue
	}
	return acc, nil
}
