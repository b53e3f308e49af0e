package xpath

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/segno/segno/expr/xmltree"
)

const whitespace = " \t\r\n"

type tokenKind uint8

const (
	endToken      tokenKind = iota
	symbolToken             // ( ) [ ] . .. @ , ::
	operatorToken           // and or mod div * / // | + - = != < <= > >=
	nameToken               // a name test: * p:* name p:name
	callToken               // a function name or node type; ( follows
	axisToken               // an axis name; :: follows
	variableToken
	literalToken
	numberToken
	badToken // text says what is wrong
)

type token struct {
	kind   tokenKind
	text   string // without a variable's $ or a literal's quotes
	offset int
}

func (t token) is(text string) bool {
	return t.text == text && (t.kind == symbolToken || t.kind == operatorToken)
}

func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end"
	case variableToken:
		return fmt.Sprintf("%.40q", "$"+t.text)
	case literalToken:
		return fmt.Sprintf("the string %.40q", t.text)
	default:
		return fmt.Sprintf("%.40q", t.text)
	}
}

// A lexer splits an expression into the tokens of section 3.7.
type lexer struct {
	text         string
	offset       int
	afterOperand bool // so * multiplies, and a name is an operator
}

func (l *lexer) scan() token {
	rest := strings.TrimLeft(l.text[l.offset:], whitespace)
	l.offset = len(l.text) - len(rest)
	kind, length, problem := l.classify(rest)
	t := token{kind: kind, text: rest[:length], offset: l.offset}
	l.offset += length
	switch kind {
	case variableToken:
		t.text = t.text[1:]
	case literalToken:
		t.text = t.text[1 : length-1]
	case badToken:
		t.text = problem
	}
	l.afterOperand = kind != operatorToken && !t.is("@") && !t.is("::") && !t.is("(") && !t.is("[") && !t.is(",")
	return t
}

// borrowed are operators of other languages, and how XPath writes them.
var borrowed = [][2]string{{"==", "="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"%", "mod"}}

func (l *lexer) classify(rest string) (kind tokenKind, length int, problem string) {
	if rest == "" {
		return endToken, 0, ""
	}
	if n := numberLength(rest); n > 0 {
		return numberToken, n, ""
	}
	for _, b := range borrowed {
		if strings.HasPrefix(rest, b[0]) {
			return badToken, 0, fmt.Sprintf("%q is written %q", b[0], b[1])
		}
	}
	switch rest[:min(2, len(rest))] {
	case "..", "::":
		return symbolToken, 2, ""
	case "//", "!=", "<=", ">=":
		return operatorToken, 2, ""
	}
	switch rest[0] {
	case '(', ')', '[', ']', '.', '@', ',':
		return symbolToken, 1, ""
	case '/', '|', '+', '-', '=', '<', '>':
		return operatorToken, 1, ""
	case '*':
		if l.afterOperand {
			return operatorToken, 1, ""
		}
		return nameToken, 1, ""
	case '"', '\'':
		if n := strings.IndexByte(rest[1:], rest[0]); n >= 0 {
			return literalToken, n + 2, ""
		}
		return badToken, 0, "the string has no closing quote"
	case '$':
		if n := qualifiedLength(rest[1:]); n > 0 {
			return variableToken, n + 1, ""
		}
		return badToken, 0, "a variable's name must follow $"
	case '!':
		return badToken, 0, `"!" is written "not(...)"`
	}
	return l.classifyName(rest)
}

func (l *lexer) classifyName(rest string) (kind tokenKind, length int, problem string) {
	n := nameLength(rest)
	if n == 0 {
		return badToken, 0, fmt.Sprintf("unexpected character %.1q", rest)
	}
	if word := rest[:n]; l.afterOperand && (word == "and" || word == "or" || word == "mod" || word == "div") {
		return operatorToken, n, ""
	}
	if strings.HasPrefix(rest[n:], ":*") {
		return nameToken, n + 2, ""
	}
	n = qualifiedLength(rest)
	switch after := strings.TrimLeft(rest[n:], whitespace); {
	case strings.HasPrefix(after, "("):
		return callToken, n, ""
	case strings.HasPrefix(after, "::"):
		return axisToken, n, ""
	}
	return nameToken, n, ""
}

// nameLength returns the length of the NCName at the start of text.
func nameLength(text string) int {
	if first, _ := utf8.DecodeRuneInString(text); !xmltree.IsNameStart(first) {
		return 0
	}
	return len(text) - len(strings.TrimLeftFunc(text, xmltree.IsNameCharacter))
}

// qualifiedLength returns the length of the QName at the start of text.
func qualifiedLength(text string) int {
	n := nameLength(text)
	if n > 0 && strings.HasPrefix(text[n:], ":") {
		if local := nameLength(text[n+1:]); local > 0 {
			return n + 1 + local
		}
	}
	return n
}

// numberLength returns the length of the Number at the start of text: it has no sign and no exponent.
func numberLength(text string) int {
	n, point := 0, false
	for ; n < len(text); n++ {
		if c := text[n]; c == '.' && !point {
			point = true
		} else if c < '0' || c > '9' {
			break
		}
	}
	if point && n == 1 {
		return 0
	}
	return n
}
