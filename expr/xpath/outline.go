package xpath

import (
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Span is a range of bytes in the text of an expression.
type Span struct{ Start, End int }

// Mention is a name where it is written.
type Mention struct {
	// Name has its prefix, if any. That of a variable is without the $, which the span includes.
	Name string
	Span
}

// Application is a call of a function. Its span runs from the name through the closing bracket.
type Application struct {
	Mention
	Arguments []Argument
}

// Argument is an argument of a call, without the white space around it.
type Argument struct {
	Span
	// Literal is its text if it is one string literal, and else nil.
	Literal *string
}

// PathStart is where a location path that needs the context node begins.
type PathStart struct {
	Offset   int
	Absolute bool
}

// Outline is what a program needs to look at an expression and to rewrite it. Each list is in the order of the text.
type Outline struct {
	Variables []Mention
	// Calls leaves out node types such as text().
	Calls []Application
	// Names has the name tests that have a prefix.
	Names []Mention
	// Paths has the location paths outside predicates.
	Paths []PathStart
	// ContextCalls has the calls outside predicates that use the context, as position() and a bare name() do.
	ContextCalls []Mention
}

// Inspect outlines an expression in which any variable, any prefix and any function with a prefix may be used.
// If it is no such expression, the error is an Errors, and the outline has what could be made out.
func Inspect(text string) (*Outline, error) {
	o := &outliner{lexer: lexer{text: text}, prefixes: map[string]string{}}
	for t := o.scan(); t.kind != endToken && t.kind != badToken; t = o.scan() {
		o.take(t)
		o.last, o.lastEnd = t, o.offset
	}
	_, err := Compile(text, Options{
		Namespaces: o.prefixes,
		Variable:   func(string) bool { return true },
		Function:   func(name xmltree.Name) (Arity, bool) { return Arity{0, -1}, name.Prefix != "" },
	})
	return &o.Outline, err
}

type outliner struct {
	Outline
	lexer
	prefixes   map[string]string
	open       []bracket
	predicates int
	last       token
	lastEnd    int
}

// A bracket is one that is open.
type bracket struct {
	call  int   // the index of the call whose arguments it holds, or -1
	first token // of the current argument
}

func (o *outliner) take(t token) {
	if n := len(o.open); n > 0 && (o.last.is("(") || o.last.is(",")) {
		o.open[n-1].first = t
	}
	if o.predicates == 0 {
		o.notePath(t)
	}
	mention := Mention{t.text, Span{t.offset, o.offset}}
	prefix, _, prefixed := strings.Cut(t.text, ":")
	if prefixed && (t.kind == nameToken || t.kind == callToken) {
		o.prefixes[prefix] = prefix
	}
	switch {
	case t.kind == variableToken:
		o.Variables = append(o.Variables, mention)
	case t.kind == nameToken && prefixed:
		o.Names = append(o.Names, mention)
	case t.kind == callToken && !t.isNodeType():
		o.Calls = append(o.Calls, Application{Mention: mention})
	case t.is("(") && o.last.kind == callToken && !o.last.isNodeType():
		o.open = append(o.open, bracket{call: len(o.Calls) - 1})
	case t.is("("):
		o.open = append(o.open, bracket{call: -1})
	case t.is("["):
		o.open = append(o.open, bracket{call: -1})
		o.predicates++
	case len(o.open) > 0 && (t.is(",") || t.is(")") || t.is("]")):
		o.endArgument(t)
	}
}

func (o *outliner) notePath(t token) {
	operandDue := o.last.kind == endToken || o.last.is("(") || o.last.is(",") || o.last.kind == operatorToken && !o.last.isSlash()
	if operandDue && (t.startsStep() || t.isSlash()) {
		o.Paths = append(o.Paths, PathStart{t.offset, t.isSlash()})
	}
}

func (o *outliner) endArgument(t token) {
	b := o.open[len(o.open)-1]
	if !t.is(",") {
		o.open = o.open[:len(o.open)-1]
	}
	if t.is("]") {
		o.predicates--
	}
	if b.call < 0 {
		return
	}
	call := &o.Calls[b.call]
	call.End = o.offset
	if b.first != t {
		argument := Argument{Span: Span{b.first.offset, o.lastEnd}}
		if b.first == o.last && b.first.kind == literalToken {
			argument.Literal = new(b.first.text)
		}
		call.Arguments = append(call.Arguments, argument)
	}
	f := library[call.Name]
	if f != nil && t.is(")") && o.predicates == 0 && (f.uses != 0 || len(call.Arguments) == 0 && f.arity == Arity{0, 1}) {
		o.ContextCalls = append(o.ContextCalls, call.Mention)
	}
}
