package xpath

import (
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

const (
	maxNesting = 256
	maxErrors  = 100
)

// A parser reads on past an unknown name or a wrong type, and stops at a mistake of syntax.
type parser struct {
	lexer
	options    Options
	token      token
	nesting    int
	predicates int // how many are open
	errors     Errors
	stopped    bool
}

func (p *parser) errorf(offset int, format string, args ...any) *Error {
	err := &Error{Offset: offset, Message: "XPath: " + fmt.Sprintf(format, args...)}
	if !p.stopped && len(p.errors) < maxErrors {
		p.errors = append(p.errors, err)
	}
	return err
}

// stop reports a mistake at the current token and ends the text there.
func (p *parser) stop(format string, args ...any) {
	_ = p.errorf(p.token.offset, format, args...)
	p.token, p.stopped = token{offset: p.token.offset}, true
}

func (p *parser) unknown(offset int, kind NameKind, name, format string) {
	err := p.errorf(offset, format, name)
	err.Unknown, err.Kind = name, kind
}

// next returns the current token and moves on.
func (p *parser) next() token {
	t := p.token
	if !p.stopped {
		if p.token = p.scan(); p.token.kind == badToken {
			p.stop("%s", p.token.text)
		}
	}
	return t
}

func (p *parser) accept(text string) bool {
	if !p.token.is(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expected(what string) {
	advice := ""
	if word := strings.ToLower(p.token.text); word != p.token.text && p.token.kind != literalToken &&
		slices.Contains([]string{"and", "or", "div", "mod"}, word) {
		advice = fmt.Sprintf("; the operator is written %q", word)
	}
	p.stop("expected %s, found %s%s", what, p.token, advice)
}

func (p *parser) whole() operand {
	p.next()
	root := p.expression()
	if p.token.kind != endToken {
		p.expected("an operator or the end")
	}
	return root
}

func (p *parser) expression() operand {
	if p.nesting > maxNesting {
		p.stop("brackets are nested more than %d deep", maxNesting)
		return operand{}
	}
	p.nesting++
	defer func() { p.nesting-- }()
	return p.binary(0)
}

// levels are the binary operators, loosest first.
var levels = []struct {
	operators []string
	gives     valueType
}{
	{[]string{"or"}, booleanType},
	{[]string{"and"}, booleanType},
	{[]string{"=", "!="}, booleanType},
	{[]string{"<", "<=", ">", ">="}, booleanType},
	{[]string{"+", "-"}, numberType},
	{[]string{"*", "div", "mod"}, numberType},
}

func (p *parser) binary(level int) operand {
	if level == len(levels) {
		return p.unary()
	}
	first := p.binary(level + 1)
	if !slices.ContainsFunc(levels[level].operators, p.token.is) {
		return first
	}
	c := chain{operands: []operand{first}}
	for slices.ContainsFunc(levels[level].operators, p.token.is) {
		c.operators = append(c.operators, p.next().text)
		c.operands = append(c.operands, p.binary(level+1))
	}
	result := operand{gives: levels[level].gives, uses: usesOf(c.operands), offset: first.offset}
	switch op := c.operators[0]; {
	case op == "or" || op == "and":
		result.expression = &logic{c.operands, op == "or"}
	case result.gives == booleanType:
		result.expression = &comparison{c}
	default:
		result.expression = &arithmetic{c}
	}
	return result
}

func (p *parser) unary() operand {
	offset, signs := p.token.offset, 0
	for p.accept("-") {
		signs++
	}
	x := p.union()
	if signs == 0 {
		return x
	}
	sign := operand{expression: constant{float64(1 - signs%2*2)}}
	return operand{&arithmetic{chain{[]operand{sign, x}, []string{"*"}}}, numberType, x.uses, offset}
}

func (p *parser) union() operand {
	first := p.path()
	if !p.token.is("|") {
		return first
	}
	operands := []operand{first}
	for p.accept("|") {
		operands = append(operands, p.path())
	}
	for _, x := range operands {
		p.needNodes(x, unionUse)
	}
	return p.shared(operand{&union{operands}, nodeSetType, usesOf(operands), first.offset})
}

func (p *parser) needNodes(x operand, use string) {
	if x.gives != anyType && x.gives != nodeSetType {
		_ = p.errorf(x.offset, "%s", notNodes(use, x.gives))
	}
}

// shared has a part of a predicate computed once if it is the same for every node.
func (p *parser) shared(x operand) operand {
	if p.predicates > 0 && x.uses&^usesDocument == 0 {
		x.expression = &invariant{x}
	}
	return x
}

// needContext is told of each use of the context.
func (p *parser) needContext(t token) {
	switch {
	case !p.options.NoContext || p.predicates > 0:
	case t.kind == nameToken && (t.text == "true" || t.text == "false"):
		_ = p.errorf(t.offset, "%s is written %s()", t.text, t.text)
	case t.kind == nameToken && p.options.Variable != nil && p.options.Variable(t.text):
		_ = p.errorf(t.offset, "the variable %s is written $%s", t.text, t.text)
	default:
		_ = p.errorf(t.offset, "%s needs a context node, and there is none here; start from a $variable", t)
	}
}

func (p *parser) primary() operand {
	t := p.token
	switch {
	case t.kind == literalToken:
		return operand{constant{p.next().text}, stringType, 0, t.offset}
	case t.kind == numberToken:
		return operand{constant{parseNumber(p.next().text)}, numberType, 0, t.offset}
	case t.kind == variableToken:
		p.checkVariable(t)
		return operand{&variable{p.next().text}, anyType, 0, t.offset}
	case t.kind == callToken:
		return p.call()
	case p.accept("("):
		x := p.expression()
		p.expect(")")
		return x
	}
	p.expected("an expression")
	return operand{}
}

func (p *parser) checkVariable(t token) {
	exists := p.options.Variable
	if exists != nil && exists(t.text) {
		return
	}
	format := "unknown variable $%s"
	if before, _, ok := strings.Cut(t.text, "-"); ok && exists != nil && exists(before) {
		format += `; to subtract, put a space before "-"`
	}
	p.unknown(t.offset, VariableName, t.text, format)
}

// resolve expands a QName. No prefix means no namespace.
func (p *parser) resolve(t token) (xmltree.Name, bool) {
	prefix, local, ok := strings.Cut(t.text, ":")
	if !ok {
		return xmltree.Name{Local: t.text}, true
	}
	uri, ok := p.options.Namespaces[prefix]
	if prefix == "xml" {
		uri, ok = xmltree.XMLNamespace, true
	}
	if !ok {
		p.unknown(t.offset, PrefixName, prefix, "unknown prefix %q")
	}
	return xmltree.Name{URI: uri, Prefix: prefix, Local: local}, ok
}
