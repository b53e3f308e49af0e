package expr

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Language is a language that expressions are written in.
type Language uint8

// The languages.
const (
	LanguageExpr Language = iota
	LanguageXPath
)

// Context is what is known about an expression's surroundings when it is compiled.
type Context struct {
	Language   Language
	Namespaces map[string]string // prefix → URI
	Zone       *time.Location    // where days and months are added; nil is UTC

	// Declared reports whether a variable is in scope. It is asked only while compiling; if it
	// is nil, none is.
	Declared func(name string) bool

	// Keys, if set, returns all the keys of a variable that is known to be a map with just those, and
	// nil for any other. It too is asked only while compiling.
	Keys func(variable string) []string

	// Type, if set, returns the type of a variable, or nil if it has none. It too is asked only while compiling.
	Type func(variable string) *Type

	// Imported is set in a process that has imports, where XPath follows WS-BPEL.
	Imported *Imported

	// Sheet is told of the stylesheet in each call of xslt(), and its error is a mistake there. If it is nil,
	// so is any such call. It is asked only while compiling.
	Sheet func(name string) error

	// XMLFields makes x.name of an XML value its XMLField, as the holes of a binding have it.
	XMLFields bool

	// Functions are extra functions, in both languages.
	Functions map[string]func(env Env, args []Value) (Value, error)
}

func (c *Context) typeOf(variable string) *Type {
	if c.Type == nil {
		return nil
	}
	return c.Type(variable)
}

// missingKey returns the mistake, if the variable is known not to have the key.
func (c *Context) missingKey(variable, key string) *CompileError {
	if c.Keys == nil {
		return nil
	}
	keys := c.Keys(variable)
	if keys == nil || slices.Contains(keys, key) {
		return nil
	}
	return &CompileError{
		Message: fmt.Sprintf("%s has no key %q (it has %s)", variable, abridged(key, 40), listed(keys)),
		Unknown: key, UnknownKind: UnknownKey, Choices: keys,
	}
}

// Env is what an expression sees when it is evaluated.
type Env interface {
	// Variable is called only when the name is evaluated. Its error ends the evaluation unchanged.
	Variable(name string) (Value, error)
	// Now is the time of the event being handled.
	Now() time.Time
}

// Variables is a plain Env.
type Variables struct {
	Values map[string]Value
	Time   time.Time
}

// Variable returns the value of that name, or the fault uninitializedVariable.
func (v Variables) Variable(name string) (Value, error) {
	value, ok := v.Values[name]
	if !ok {
		return nil, Faultf(UninitializedVariable, "%s has no value", name)
	}
	return value, nil
}

// Now returns v.Time.
func (v Variables) Now() time.Time { return v.Time }

// UnknownKind says what an unknown name was taken for.
type UnknownKind uint8

// The kinds of unknown name. The zero value is none of them.
const (
	UnknownVariable UnknownKind = iota + 1
	UnknownFunction
	UnknownPrefix
	UnknownKey
)

// CompileError is one mistake in an expression, a template or a target.
type CompileError struct {
	Offset      int // in bytes, into the text that was compiled
	Message     string
	Unknown     string // the unknown name, if that is the mistake
	UnknownKind UnknownKind
	Choices     []string // the functions, prefixes or keys that there are
}

func (e *CompileError) Error() string { return e.Message }

// CompileErrors is the error of every compile function: all the mistakes, in order.
type CompileErrors []*CompileError

func (e CompileErrors) Error() string {
	messages := make([]string, len(e))
	for i, err := range e {
		messages[i] = err.Message
	}
	return strings.Join(messages, "\n")
}

// shifted returns the errors of a text that starts that many bytes into another.
func (e CompileErrors) shifted(by int) CompileErrors {
	moved := make(CompileErrors, len(e))
	for i, err := range e {
		clone := *err
		clone.Offset += by
		moved[i] = &clone
	}
	return moved
}
