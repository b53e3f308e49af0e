package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// maxNodes bounds compiling: a < b < c holds b twice, so nested ones grow exponentially.
const maxNodes = 100_000

// A compiler turns a syntax tree into closures. After a mistake it goes on, to find the others;
// what it returns is then never run.
type compiler struct {
	// selectedFrom is the node that a key was last selected from.
	selectedFrom ast.Node

	*syntax
	text      string
	context   *Context
	errs      CompileErrors
	variables []string
	locals    []local // in scope, the innermost last
	slots     int
	nodes     int
}

// A local is a let variable or a predicate's #, #index or #acc.
type local struct {
	name string
	slot int
}

func newCompiler(text string, context *Context) (*compiler, CompileErrors) {
	s, errs := parseSyntax(text)
	if errs != nil {
		return nil, errs
	}
	return &compiler{syntax: s, text: text, context: context}, nil
}

func (c *compiler) errorf(node ast.Node, format string, args ...any) {
	c.report(node, &CompileError{Message: fmt.Sprintf(format, args...)})
}

func (c *compiler) report(node ast.Node, err *CompileError) {
	err.Offset = c.offset(node.Location().From)
	c.errs = append(c.errs, err)
}

// mistakes returns the errors in order and without repeats, or nil.
func (c *compiler) mistakes() CompileErrors {
	if c.nodes > maxNodes {
		return CompileErrors{{Message: "the expression is too long"}}
	}
	slices.SortStableFunc(c.errs, func(a, b *CompileError) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(c.errs, func(a, b *CompileError) bool { return a.Offset == b.Offset && a.Message == b.Message })
}

func compileErrorsOf(err error) CompileErrors {
	if errs, ok := errors.AsType[CompileErrors](err); ok {
		return errs
	}
	return CompileErrors{{Message: err.Error()}}
}

func (c *compiler) compile(node ast.Node) evaluator { return c.compileWith(node, strict) }

func (c *compiler) compileAll(nodes []ast.Node) []evaluator {
	evaluators := make([]evaluator, len(nodes))
	for i, node := range nodes {
		evaluators[i] = c.compile(node)
	}
	return evaluators
}

func (c *compiler) compileWith(node ast.Node, missing tolerance) evaluator {
	if c.nodes++; c.nodes > maxNodes {
		return nil
	}
	if v, ok := c.literal(node, 0); ok {
		return always(v)
	}
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return c.name(node, node.Value)
	case *ast.PointerNode:
		if read := c.readLocal("#" + node.Name); read != nil {
			return read
		}
		c.errorf(node, "unknown name #%s: a predicate has # and #index, and that of reduce has #acc", node.Name)
	case *ast.UnaryNode:
		return c.unary(node)
	case *ast.BinaryNode:
		return c.binary(node, missing)
	case *ast.ChainNode:
		return c.compileWith(node.Node, missing)
	case *ast.MemberNode:
		return c.member(node, missing)
	case *ast.SliceNode:
		return c.slice(node, missing)
	case *ast.CallNode:
		return c.call(node, missing)
	case *ast.BuiltinNode:
		return c.function(node, node.Name, node.Arguments, missing)
	case *ast.ConditionalNode:
		return c.conditional(node, missing)
	case *ast.VariableDeclaratorNode:
		return c.let(node)
	case *ast.SequenceNode:
		steps := c.compileAll(node.Nodes)
		return func(e *evaluation) (Value, error) {
			values, err := e.all(steps)
			if err != nil {
				return nil, err
			}
			return values[len(values)-1], nil
		}
	case *ast.ArrayNode:
		return c.list(node)
	case *ast.MapNode:
		return c.mapOf(node)
	case *ast.IntegerNode, *ast.FloatNode:
		c.errorf(node, "%s is not a number, or is out of range", abridged(c.numbers[node.Location().From], 40))
	case *ast.BytesNode:
		c.errorf(node, "bytes are not a value: write text, without the b")
	default:
		c.errorf(node, "%s cannot stand here", node)
	}
	return nil
}

func always(v Value) evaluator { return func(*evaluation) (Value, error) { return v, nil } }

// literal returns the value of a scalar, or of a list of them, that is written out.
func (c *compiler) literal(node ast.Node, depth int) (Value, bool) {
	switch node := node.(type) {
	case *ast.NilNode:
		return nil, true
	case *ast.BoolNode:
		return node.Value, true
	case *ast.StringNode:
		if number, ok := c.numbers[node.Location().From]; ok {
			return number, true // the key in {12: x}
		}
		return node.Value, true
	case *ast.IntegerNode, *ast.FloatNode:
		return numberLiteral(c.numbers[node.Location().From])
	case *ast.UnaryNode:
		if _, number := c.numbers[node.Node.Location().From]; number && node.Operator == "-" {
			if v, ok := c.literal(node.Node, depth); ok {
				return ParseNumber("-" + Text(v))
			}
		}
	case *ast.ArrayNode:
		list := make([]any, len(node.Nodes))
		for i, item := range node.Nodes {
			var ok bool
			if depth == 0 {
				list[i], ok = c.literal(item, 1)
			}
			if !ok {
				return nil, false
			}
		}
		return list, true
	}
	return nil, false
}

func (c *compiler) name(node ast.Node, name string) evaluator {
	if name == "null" {
		return always(nil)
	}
	if read := c.readLocal(name); read != nil {
		return read
	}
	if c.context.Language == LanguageXPath {
		name = strings.TrimPrefix(name, "$") // an index in a target
	}
	c.use(node, name)
	return func(e *evaluation) (Value, error) { return e.env.Variable(name) }
}

// use notes that the process's variable of that name is used.
func (c *compiler) use(node ast.Node, name string) {
	switch {
	case c.context.Declared(name):
		c.variables = append(c.variables, name)
	case name == "$env":
		c.errorf(node, `$env needs a name that is written out: $env["name"], or "name" in $env`)
	default:
		c.report(node, &CompileError{Message: fmt.Sprintf("unknown variable %q", name), Unknown: name, UnknownKind: UnknownVariable})
	}
}

func isEnv(node ast.Node) bool {
	identifier, ok := node.(*ast.IdentifierNode)
	return ok && identifier.Value == "$env"
}

// declare brings a local into scope, until c.locals is cut back.
func (c *compiler) declare(name string) (slot int) {
	c.locals = append(c.locals, local{name, c.slots})
	c.slots++
	return c.slots - 1
}

func slotOf(locals []local, name string) (int, bool) {
	for _, l := range slices.Backward(locals) {
		if l.name == name {
			return l.slot, true
		}
	}
	return 0, false
}

func (c *compiler) readLocal(name string) evaluator {
	slot, ok := slotOf(c.locals, name)
	if !ok {
		return nil
	}
	return func(e *evaluation) (Value, error) { return e.locals[slot], nil }
}

func (c *compiler) let(node *ast.VariableDeclaratorNode) evaluator {
	value := c.compile(node.Value)
	slot := c.declare(node.Name)
	body := c.compile(node.Expr)
	c.locals = c.locals[:len(c.locals)-1]
	return func(e *evaluation) (_ Value, err error) {
		if e.locals[slot], err = value(e); err != nil {
			return nil, err
		}
		return body(e)
	}
}

func (c *compiler) conditional(node *ast.ConditionalNode, missing tolerance) evaluator {
	condition := c.compile(node.Cond)
	then, otherwise := c.compileWith(node.Exp1, missing), c.compileWith(node.Exp2, missing)
	return func(e *evaluation) (Value, error) {
		holds, err := e.boolean(condition, "a choice")
		switch {
		case err != nil:
			return nil, err
		case holds:
			return then(e)
		}
		return otherwise(e)
	}
}

func (c *compiler) list(node *ast.ArrayNode) evaluator {
	items := c.compileAll(node.Nodes)
	return func(e *evaluation) (Value, error) {
		if err := e.reserveList(len(items)); err != nil {
			return nil, err
		}
		return e.all(items)
	}
}

func (c *compiler) mapOf(node *ast.MapNode) evaluator {
	var keys, values []evaluator
	written := map[string]bool{}
	for _, entry := range node.Pairs {
		pair := entry.(*ast.PairNode)
		keys, values = append(keys, c.compile(pair.Key)), append(values, c.compile(pair.Value))
		if key, ok := c.literal(pair.Key, 0); ok {
			if written[Text(key)] {
				c.errorf(pair.Key, "duplicate key %q", Text(key))
			}
			written[Text(key)] = true
		}
	}
	return func(e *evaluation) (Value, error) {
		if err := e.spend(max(len(keys), 4), entryCost); err != nil {
			return nil, err
		}
		m := make(map[string]any, len(keys))
		for i := range keys {
			key, value, err := e.both(keys[i], values[i])
			if err != nil {
				return nil, err
			}
			name, err := mapKey(key)
			if err != nil {
				return nil, err
			}
			m[name] = value
		}
		return m, nil
	}
}
