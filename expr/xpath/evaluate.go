package xpath

import "fmt"

const (
	// maxWork bounds one evaluation, in steps of about one node visited, since a short expression can take
	// time that is any power of its document's size. It is a count, so that the outcome never depends on a clock.
	maxWork = 250_000_000
	// bytesPerStep is how much text can be read for one step.
	bytesPerStep = 16
)

var errTooMuchWork = fmt.Errorf("XPath gave up after %d steps: the expression is too costly for this document", maxWork)

// An expression has a value. After an error, which it leaves in the evaluation, that value is of no account.
type expression interface {
	evaluate(e *evaluation, at focus) Value
}

// A focus is the part of section 1's context that changes during an evaluation.
type focus struct {
	node           Node
	position, size int
}

// uses says which parts of the focus a value depends on.
type uses uint8

const (
	usesDocument uses = 1 << iota
	usesNode
	usesPosition
	usesSize
)

// An operand is an expression with what is known of it before it is evaluated.
type operand struct {
	expression
	gives  valueType
	uses   uses
	offset int
}

func usesOf(operands []operand) (all uses) {
	for _, x := range operands {
		all |= x.uses
	}
	return all
}

// An evaluation is all the state of one run of an expression.
type evaluation struct {
	env        Env
	err        error // the first
	budget     int
	documents  int
	variables  map[string]*binding
	invariants map[invariantKey]Value
	indexes    map[indexKey][]int32
}

func remember[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (e *evaluation) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// spend accounts for work, and reports whether to go on.
func (e *evaluation) spend(steps int) bool {
	if e.budget -= steps; e.budget < 0 {
		e.fail(errTooMuchWork)
	}
	return e.err == nil
}

func (e *evaluation) result(v Value) (Value, error) {
	if e.err != nil {
		return nil, e.err
	}
	return v, nil
}

func (e *evaluation) boolean(x operand, at focus) bool {
	if p, ok := x.expression.(*path); ok {
		return len(p.follow(e, at, true)) > 0
	}
	return Boolean(x.evaluate(e, at))
}

// What may need a node-set, besides a function.
const (
	unionUse     = `"|"`
	stepUse      = `"/"`
	predicateUse = "a predicate"
)

func notNodes(use string, got valueType) string {
	return fmt.Sprintf("%s needs a node-set, not %s", use, got)
}

func (e *evaluation) nodes(x operand, at focus, use string) NodeSet {
	v := x.evaluate(e, at)
	nodes, ok := v.(NodeSet)
	if !ok {
		e.fail(fmt.Errorf("XPath: %s", notNodes(use, typeOf(v))))
	}
	return nodes
}

type constant struct{ value Value }

func (c constant) evaluate(*evaluation, focus) Value { return c.value }

// An invariant is a part of a predicate that depends at most on which document the context node is in.
type invariant struct{ inner operand }

type invariantKey struct {
	*invariant
	doc *document
}

func (x *invariant) evaluate(e *evaluation, at focus) Value {
	key := invariantKey{invariant: x}
	if x.inner.uses != 0 {
		key.doc = at.node.doc
	}
	v, ok := e.invariants[key]
	if !ok {
		v = x.inner.evaluate(e, at)
		remember(&e.invariants, key, v)
	}
	return v
}
