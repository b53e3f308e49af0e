package expr

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
)

// A builtin is a function or a method whose arguments are evaluated, and checked, before it runs.
type builtin struct {
	// signature has a letter of parameterKinds for each parameter. Those after a ? may be left
	// out, and one before a final * may repeat.
	signature string
	run       func(e *evaluation, args []Value) (Value, error)
}

var parameterKinds = map[byte]string{
	'a': "any value", 's': "text", 'n': "a number", 'i': "a whole number",
	'l': "a list", 'm': "a map", 't': "a time", 'd': "a duration",
}

var builtins = func() map[string]builtin {
	all := map[string]builtin{}
	for _, group := range []map[string]builtin{
		numberBuiltins, textBuiltins, listBuiltins, mapBuiltins, timeBuiltins, conversionBuiltins,
	} {
		maps.Copy(all, group)
	}
	return all
}()

func (c *compiler) call(node *ast.CallNode, missing tolerance) evaluator {
	if member, ok := node.Callee.(*ast.MemberNode); ok {
		return c.method(member, node.Arguments, missing)
	}
	return c.function(node, node.Callee.(*ast.IdentifierNode).Value, node.Arguments, missing)
}

func (c *compiler) function(node ast.Node, name string, arguments []ast.Node, missing tolerance) evaluator {
	if loop, ok := loops[name]; ok {
		return c.loop(name, loop, arguments)
	}
	if query, ok := queries[name]; ok {
		return c.query(node, name, query, arguments, missing)
	}
	if name == xsltFunction {
		return c.xslt(node, arguments)
	}
	if name == opaqueFunction {
		c.errorf(node, "%v", errOpaque)
		return nil
	}
	if f, ok := c.context.importedFunction(name); ok && builtins[name].run == nil {
		return c.imported(node, name, f, arguments)
	}
	args := c.compileAll(arguments)
	if extra, ok := c.context.Functions[name]; ok {
		return func(e *evaluation) (Value, error) {
			values, err := e.all(args)
			if err != nil {
				return nil, err
			}
			return extraResult(extra(e.env, values))
		}
	}
	b, ok := builtins[name]
	if !ok {
		c.report(node, unknownFunction("function", name,
			maps.Keys(builtins), maps.Keys(loops), maps.Keys(queries), maps.Keys(c.context.Functions), slices.Values([]string{xsltFunction})))
		return nil
	}
	kinds := c.parameters(node, name, b.signature, len(args))
	if readsLiteral[name] && kinds != "" {
		c.tryLiteral(name, kinds, arguments[0])
	}
	return func(e *evaluation) (Value, error) {
		values, err := e.all(args)
		if err == nil {
			err = e.admit(name, kinds, values)
		}
		if err != nil {
			return nil, err
		}
		return b.run(e, values)
	}
}

// readsLiteral has the functions that only read their one argument, so that a literal can be tried at once.
var readsLiteral = map[string]bool{"duration": true, "time": true, "timezone": true}

func (c *compiler) tryLiteral(name, kinds string, argument ast.Node) {
	v, ok := c.literal(argument, 0)
	if !ok {
		return
	}
	e, args := &evaluation{zone: orUTC(c.context.Zone)}, []Value{v}
	err := e.admit(name, kinds, args)
	if err == nil {
		_, err = builtins[name].run(e, args)
	}
	if err != nil {
		c.errorf(argument, "%s", AsFault(err, "").Message)
	}
}

func unknownFunction(what, name string, known ...iter.Seq[string]) *CompileError {
	var choices []string
	for _, names := range known {
		choices = slices.AppendSeq(choices, names)
	}
	return &CompileError{
		Message: fmt.Sprintf("unknown %s %q", what, name),
		Unknown: name, UnknownKind: UnknownFunction, Choices: sortedSet(choices),
	}
}

func extraResult(v Value, err error) (Value, error) {
	if err == nil {
		return v, nil
	}
	if fault := AsFault(err, ""); fault.Name != "" {
		return nil, fault
	}
	return nil, asFailure(err)
}

// parameters checks the number of arguments, and returns the kind of each.
func (c *compiler) parameters(node ast.Node, name, signature string, given int) string {
	signature, repeats := strings.CutSuffix(signature, "*")
	required, optional, _ := strings.Cut(signature, "?")
	kinds := required + optional
	expected := strconv.Itoa(len(required))
	switch {
	case repeats:
		expected = "at least " + expected
		kinds += strings.Repeat(kinds[len(kinds)-1:], given)
	case optional != "":
		expected += " to " + strconv.Itoa(len(kinds))
	}
	if given >= len(required) && given <= len(kinds) {
		return kinds[:given]
	}
	noun := "arguments"
	if len(required) == 1 && optional == "" {
		noun = "argument"
	}
	c.errorf(node, "%s() takes %s %s, not %d", name, expected, noun, given)
	return ""
}

// admit checks the arguments against their kinds, and makes whole numbers ints.
func (e *evaluation) admit(name, kinds string, args []Value) error {
	read := 0
	for i, arg := range args {
		kind := byte('a')
		switch arg := arg.(type) {
		case string:
			kind, read = 's', read+len(arg)
		case int, Decimal:
			kind = 'n'
			if kinds[i] == 'i' {
				if whole, ok := Int(arg); ok {
					kind, args[i] = 'i', whole
				}
			}
		case []any:
			kind = 'l'
		case map[string]any:
			kind = 'm'
		case time.Time:
			kind = 't'
		case Duration:
			kind = 'd'
		}
		if kinds[i] != 'a' && kinds[i] != kind {
			return needs(name, parameterKinds[kinds[i]], arg)
		}
	}
	return e.spend(read/scanBytes, 1)
}

func needs(function, what string, v Value) error {
	return failf("%s() needs %s, not %s", function, what, culprit(v))
}

// optional returns the i-th argument, if it was given.
func optional[T any](args []Value, i int, otherwise T) T {
	if i < len(args) {
		return args[i].(T)
	}
	return otherwise
}

func (c *compiler) method(member *ast.MemberNode, arguments []ast.Node, missing tolerance) evaluator {
	name := member.Property.(*ast.StringNode).Value
	receiver, tolerant := c.step(member.Node, member.Optional, missing)
	args := c.compileAll(arguments)
	ofTime, ofDuration := timeMethods[name], durationMethods[name]
	if ofTime.run == nil && ofDuration.run == nil {
		if _, ok := builtins[name]; ok || loops[name] != nil {
			c.errorf(member, "%[1]s is a function, not a method: write %[1]s(x) or x | %[1]s()", name)
		} else {
			c.report(member, unknownFunction("method", name, maps.Keys(timeMethods), maps.Keys(durationMethods)))
		}
		return nil
	}
	if names := calendarNames(member.Node); names != nil && name == "String" && len(args) == 0 {
		return func(e *evaluation) (Value, error) {
			v, err := receiver(e)
			if n, ok := v.(int); ok {
				return names(n), err
			}
			return nil, err
		}
	}
	signature := ofTime.signature // the same for a method that both have
	if ofTime.run == nil {
		signature = ofDuration.signature
	}
	kinds := c.parameters(member, name, signature, len(args))
	return func(e *evaluation) (Value, error) {
		self, err := receiver(e)
		if err != nil || self == nil && tolerant {
			return nil, err
		}
		values, err := e.all(args)
		if err == nil {
			err = e.admit(name, kinds, values)
		}
		if err != nil {
			return nil, err
		}
		if t, ok := self.(time.Time); ok && ofTime.run != nil {
			return ofTime.run(e, pinned(t), values)
		}
		if d, ok := self.(Duration); ok && ofDuration.run != nil {
			return ofDuration.run(e, d, values)
		}
		return nil, failf("%s has no method %s()", culprit(self), name)
	}
}

// calendarNames lets t.Weekday().String() and t.Month().String() give names, as in expr-lang,
// though a weekday and a month are plain numbers here.
func calendarNames(receiver ast.Node) func(int) string {
	if call, ok := receiver.(*ast.CallNode); ok {
		if member, ok := call.Callee.(*ast.MemberNode); ok {
			switch member.Property.(*ast.StringNode).Value {
			case "Weekday":
				return func(n int) string { return time.Weekday(n).String() }
			case "Month":
				return func(n int) string { return time.Month(n).String() }
			}
		}
	}
	return nil
}
