package expr

import (
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/segno/segno/expr/xpath"
)

// Imported is what the functions of a process with imports know of it.
type Imported struct {
	Services []string
	// Fault returns a fault's name as the process has it, or the mistake in it.
	Fault func(written string) (string, error)
}

// Server is an Env in which serviceEndpoint() can be evaluated.
type Server interface {
	// ServiceAddress returns the address of one of Imported.Services.
	ServiceAddress(service string) string
}

const opaqueFunction = "opaque"

var errOpaque = errors.New("this expression is opaque: it is still to be written")

// An importedFunction exists only in a process with imports.
type importedFunction struct {
	signature string
	arity     xpath.Arity
	// check, if set, returns the mistake in the first argument, which must be a literal.
	check func(c *Context, literal string) error
	run   func(c *Context, env Env, args []Value) (Value, error)
}

var importedFunctions = map[string]importedFunction{
	"throw":           {"a?a", xpath.Arity{Min: 1, Max: 2}, checkFault, throw},
	"serviceEndpoint": {"a", xpath.Arity{Min: 1, Max: 1}, checkService, serviceEndpoint},
	// Any node-set that is passed to one of these functions must have one node.
	"single": {"a", xpath.Arity{Min: 1, Max: 1}, nil, func(_ *Context, _ Env, args []Value) (Value, error) { return args[0], nil }},
	"decimal": {"a", xpath.Arity{Min: 1, Max: 1}, nil, func(_ *Context, _ Env, args []Value) (Value, error) {
		return toNumber("decimal", args[0])
	}},
	"time": {"a", xpath.Arity{Min: 1, Max: 1}, nil, func(c *Context, _ Env, args []Value) (Value, error) {
		if t, ok := ReadSchemaTime(Text(args[0]), orUTC(c.Zone)); ok {
			return timeValue(t)
		}
		return builtins["time"].run(&evaluation{zone: orUTC(c.Zone)}, args)
	}},
}

func checkFault(c *Context, name string) error {
	_, err := c.Imported.Fault(name)
	return err
}

func throw(c *Context, _ Env, args []Value) (Value, error) {
	name, _ := c.Imported.Fault(Text(args[0]))
	fault := &Fault{Name: name}
	if len(args) > 1 {
		fault.Message = Text(args[1])
	}
	return nil, fault
}

func checkService(c *Context, name string) error {
	if slices.Contains(c.Imported.Services, name) {
		return nil
	}
	return fmt.Errorf("unknown service %q: the process has %s under services", abridged(name, 40), listed(c.Imported.Services))
}

func serviceEndpoint(_ *Context, env Env, args []Value) (Value, error) {
	server, ok := hostOf(env).(Server)
	if !ok {
		return nil, failf("serviceEndpoint() needs an instance")
	}
	return Reference(server.ServiceAddress(Text(args[0])))
}

func (c *Context) importedFunction(name string) (importedFunction, bool) {
	f, ok := importedFunctions[name]
	return f, ok && c.Imported != nil
}

// lasting returns what of c may be used once compiling is over.
func (c *Context) lasting() *Context {
	return &Context{Zone: c.Zone, Imported: c.Imported, Functions: c.Functions}
}

// mistakeIn returns what is wrong with a call whose first argument is that literal, or is none if it is nil.
func (f importedFunction) mistakeIn(c *Context, name string, literal *string) error {
	switch {
	case f.check == nil:
		return nil
	case literal == nil:
		return fmt.Errorf("the first argument of %s() must be a name, written out in quotes", name)
	}
	return f.check(c, *literal)
}

func (c *compiler) imported(node ast.Node, name string, f importedFunction, arguments []ast.Node) evaluator {
	args, context := c.compileAll(arguments), c.context.lasting()
	if c.parameters(node, name, f.signature, len(args)) == "" {
		return nil
	}
	var literal *string
	if text, ok := arguments[0].(*ast.StringNode); ok {
		literal = &text.Value
	}
	if err := f.mistakeIn(c.context, name, literal); err != nil {
		c.errorf(node, "%v", err)
	}
	return func(e *evaluation) (Value, error) {
		values, err := e.all(args)
		if err != nil {
			return nil, err
		}
		return f.run(context, e.env, values)
	}
}

// importedMistakes checks the calls of opaque() and of the imported functions in XPath that is otherwise sound.
func importedMistakes(text string, c *Context) (mistakes CompileErrors) {
	calls, _ := xpath.Calls(text)
	for _, call := range calls {
		var err error
		if f, ok := c.importedFunction(call.Name); ok {
			err = f.mistakeIn(c, call.Name, call.Literals[0])
		} else if call.Name == opaqueFunction {
			err = errOpaque
		}
		if err != nil {
			mistakes = append(mistakes, &CompileError{Offset: call.Offset, Message: err.Error()})
		}
	}
	return mistakes
}
