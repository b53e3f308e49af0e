package expr

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// An xpathProgram is compiled XPath, with what its names stand for.
type xpathProgram struct {
	source  string
	expr    *xpath.Expr
	context *Context

	// references has, for each $name, the variable and then the keys that lead into it.
	references map[string][]string
	// types has the type of each $name that has one.
	types map[string]*Type
}

// compileXPath compiles a path that is given a context node. The error is CompileErrors.
func compileXPath(text string, c *Context) (*xpathProgram, error) {
	return newXPathProgram(text, c, false)
}

// compileXPathExpression compiles a whole expression of LanguageXPath, which has no context node.
func compileXPathExpression(text string, c *Context) (*xpathProgram, error) {
	return newXPathProgram(text, c, true)
}

func newXPathProgram(text string, c *Context, noContext bool) (*xpathProgram, error) {
	x := &xpathProgram{source: text, context: c.lasting(), references: map[string][]string{}, types: map[string]*Type{}}
	var all CompileErrors
	compiled, err := xpath.Compile(text, xpath.Options{
		Namespaces: c.Namespaces,
		NoContext:  noContext,
		Function:   x.arity,
		Variable: func(name string) bool {
			reference := resolveReference(name, c.Declared)
			if reference != nil {
				reference, x.types[name] = c.typed(reference)
			}
			if len(reference) > 1 && x.references[name] == nil {
				if missing := c.missingKey(reference[0], reference[1]); missing != nil {
					missing.Offset = max(0, strings.Index(text, "$"+name))
					all = append(all, missing)
				}
			}
			x.references[name] = reference
			return reference != nil
		},
	})
	mistakes, _ := errors.AsType[xpath.Errors](err)
	for _, mistake := range mistakes {
		all = append(all, xpathCompileError(mistake, c))
	}
	if err == nil && noContext {
		all = append(all, xsltMistakes(text, c)...)
	} else if err == nil {
		all = append(all, xsltMistakes(text, &Context{})...)
	}
	if err == nil {
		all = append(all, importedMistakes(text, c)...)
	}
	if all != nil {
		slices.SortStableFunc(all, func(a, b *CompileError) int { return a.Offset - b.Offset })
		return nil, all
	}
	x.expr = compiled
	return x, err
}

// resolveReference splits $order.total into a variable and keys, unless a variable has that very name.
func resolveReference(name string, declared func(string) bool) []string {
	if declared != nil && declared(name) {
		return []string{name}
	}
	if reference := strings.Split(name, "."); declared == nil || declared(reference[0]) {
		return reference
	}
	return nil
}

// typed returns a reference's type, if it has one. All after the name of a message is one part, whose name may have dots.
func (c *Context) typed(reference []string) ([]string, *Type) {
	t := c.typeOf(reference[0])
	switch {
	case len(reference) == 1:
		return reference, t
	case t.IsMessage():
		part := strings.Join(reference[1:], ".")
		return []string{reference[0], part}, t.part(part)
	}
	return reference, nil
}

// declared returns the type of an expression that is just a variable or a part.
func (x *xpathProgram) declared() *Type {
	if name, alone := x.expr.Origin(); alone {
		return x.types[name]
	}
	return nil
}

// functionKey is a function's name in Context.Functions: {uri}local, if it is in a namespace.
func functionKey(name xmltree.Name) string {
	if name.URI == "" {
		return name.Local
	}
	return "{" + name.URI + "}" + name.Local
}

func (x *xpathProgram) arity(name xmltree.Name) (xpath.Arity, bool) {
	key := functionKey(name)
	if x.context.Functions[key] != nil || key == xsltFunction || key == opaqueFunction {
		return xpath.Arity{Max: -1}, true
	}
	if f, ok := x.context.importedFunction(key); ok {
		return f.arity, true
	}
	return xpath.Arity{}, key == "now"
}

func xpathCompileError(mistake *xpath.Error, c *Context) *CompileError {
	err := &CompileError{Offset: mistake.Offset, Message: mistake.Message, Unknown: mistake.Unknown}
	switch mistake.Kind {
	case xpath.VariableName:
		err.UnknownKind = UnknownVariable
		err.Unknown, _, _ = strings.Cut(err.Unknown, ".")
	case xpath.PrefixName:
		err.UnknownKind, err.Choices = UnknownPrefix, slices.Sorted(maps.Keys(c.Namespaces))
	case xpath.FunctionName:
		err.UnknownKind, err.Choices = UnknownFunction, append(xpath.CoreFunctions(), "now", xsltFunction)
		for key := range c.Functions {
			if !strings.HasPrefix(key, "{") {
				err.Choices = append(err.Choices, key)
			}
		}
		slices.Sort(err.Choices)
	}
	return err
}

// variables returns the variables that the expression reads, sorted.
func (x *xpathProgram) variables() []string {
	var names []string
	for _, reference := range x.references {
		names = append(names, reference[0])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
