// Package xpath compiles and evaluates XPath 1.0 over xmltree's elements, with a host's variables and functions.
// Section numbers in its comments are those of the W3C Recommendation of 16 November 1999.
package xpath

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Value is a bool, a float64, a string or a NodeSet.
type Value = any

// Foreign is a value of the host's that XPath has not had to look at.
type Foreign struct{ Value any }

// Env is the host of one evaluation. Its errors are returned as they are.
type Env interface {
	// Variable returns a variable's value. It is asked at most once for each name, and only if it is needed.
	Variable(name string) (any, error)
	// Call runs one of the host's functions, which must give equal results for equal arguments. Each argument
	// is a Value, or Foreign if it is just a variable or another such call.
	Call(name xmltree.Name, args []Value) (any, error)
	// Convert turns a result of Variable or Call into a bool, a float64, a string or a []xmltree.Piece, which
	// becomes a node-set in that order. what names it for an error message.
	Convert(what string, value any) (any, error)
}

// Options say which names an expression may use. They are consulted only while it is compiled.
type Options struct {
	Namespaces map[string]string
	// Variable reports whether a variable exists. If it is nil, none does.
	Variable func(name string) bool
	// Function returns the number of arguments of a function outside the core library, if it exists.
	Function func(name xmltree.Name) (Arity, bool)
	// NoContext makes it a mistake to use the context node outside a predicate.
	NoContext bool
}

// Arity is the least and the most arguments that a function takes. Max is negative if there is no most.
type Arity struct{ Min, Max int }

// NameKind says what an unknown name stands for.
type NameKind uint8

// The kinds of name.
const (
	VariableName NameKind = iota + 1
	FunctionName
	PrefixName
)

// Error is a mistake in the text of an expression.
type Error struct {
	Offset  int // in bytes
	Message string
	Unknown string // the unknown name, if that is the mistake
	Kind    NameKind
}

func (e *Error) Error() string { return e.Message }

// Errors are all the mistakes in an expression, in the order of their offsets.
type Errors []*Error

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, mistake := range e {
		lines[i] = fmt.Sprintf("offset %d: %s", mistake.Offset, mistake.Message)
	}
	return strings.Join(lines, "\n")
}

// Expr is a compiled expression. It keeps no state, so it is safe for concurrent use.
type Expr struct{ root operand }

// Compile compiles an expression. The error is an Errors.
func Compile(text string, o Options) (*Expr, error) {
	p := &parser{options: o, lexer: lexer{text: text}}
	root := p.whole()
	if len(p.errors) > 0 {
		slices.SortStableFunc(p.errors, func(a, b *Error) int { return a.Offset - b.Offset })
		return nil, p.errors
	}
	return &Expr{root}, nil
}

// Evaluate returns the expression's value with an element as the context node, or with none if it is nil.
//
// The context node, each variable and each result of a call are documents of their own, even if they are the
// same element, so no result depends on which values happen to share memory. Documents are in the order in
// which they are first needed.
func (x *Expr) Evaluate(env Env, context *xmltree.Node) (Value, error) {
	return x.run(&evaluation{env: env, budget: maxWork}, context)
}

func (x *Expr) run(e *evaluation, context *xmltree.Node) (Value, error) {
	at := focus{position: 1, size: 1}
	if context != nil {
		at.node = Node{doc: &document{tree: context}}
	} else if x.root.uses != 0 {
		return nil, errors.New("XPath has no context node here; start the path from a $variable")
	}
	return e.result(x.root.evaluate(e, at))
}

// Pass is Evaluate with no context node, except that the value of an expression that is just a variable, or
// just a call of the host's, comes back as Foreign.
func (x *Expr) Pass(env Env) (Value, error) {
	source, ok := x.root.expression.(foreigner)
	if !ok || x.root.uses != 0 {
		return x.Evaluate(env, nil)
	}
	e := &evaluation{env: env, budget: maxWork}
	return e.result(Foreign{source.foreign(e, focus{})})
}

// Origin returns the variable that the expression is, or from which it selects by predicates, steps and unions. It
// returns "" for any other expression.
func (x *Expr) Origin() (name string, alone bool) { return originOf(x.root.expression) }

func originOf(at expression) (name string, alone bool) {
	for alone = true; ; alone = false {
		switch e := at.(type) {
		case *variable:
			return e.name, alone
		case *filter:
			at = e.nodes.expression
		case *path:
			at = e.start.expression
		case *union:
			name, _ = originOf(e.operands[0].expression)
			for _, operand := range e.operands[1:] {
				if other, _ := originOf(operand.expression); other != name {
					return "", false
				}
			}
			return name, false
		default:
			return "", false
		}
	}
}
