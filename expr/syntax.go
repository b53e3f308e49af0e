package expr

import (
	"errors"
	"math/big"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

// A syntax is a parsed expression. The parser counts in characters, and its numbers are int64 and
// float64; so it is shown every number as 0, and the true ones are kept here.
type syntax struct {
	root    ast.Node
	offsets []int          // of each character, and of the end
	numbers map[int]string // as written, by the character at which they start
}

func parseSyntax(text string) (*syntax, CompileErrors) {
	s := &syntax{numbers: map[int]string{}}
	for offset := range text {
		s.offsets = append(s.offsets, offset)
	}
	s.offsets = append(s.offsets, len(text))
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil {
		return nil, s.explain(text, err)
	}
	if len(tokens) == 1 {
		return nil, CompileErrors{{Message: "the expression is empty"}}
	}
	masked := []byte(text)
	for _, token := range tokens {
		if token.Kind == lexer.Number {
			s.numbers[token.From] = token.Value
			zero := "0"
			if token.Value[0] == '.' {
				zero = ".0" // a bare 0 would run into a name before it
			}
			copy(masked[s.offset(token.From):], zero+strings.Repeat(" ", len(token.Value)-len(zero)))
		}
	}
	tree, err := parser.Parse(string(masked))
	if err != nil {
		return nil, s.explain(text, err)
	}
	s.root = tree.Node
	return s, nil
}

func (s *syntax) offset(character int) int {
	return s.offsets[max(0, min(character, len(s.offsets)-1))]
}

// explain puts the parser's error in the words of someone who writes a process.
func (s *syntax) explain(text string, err error) CompileErrors {
	syntaxError, ok := errors.AsType[*file.Error](err)
	if !ok {
		return CompileErrors{{Message: err.Error()}}
	}
	at := s.offset(syntaxError.From)
	token := text[at:max(at, s.offset(syntaxError.To))]
	if number, ok := s.numbers[syntaxError.From]; ok {
		token = number
	}
	message := syntaxError.Message
	switch {
	case message == "unexpected token EOF", message == "unexpected end of expression":
		at, message = len(strings.TrimRight(text, " \t\r\n")), "unexpected end of the expression"
	case message == "literal not terminated":
		message = "a quote is never closed"
	case strings.HasPrefix(message, "compilation failed"):
		at, message = 0, "the expression is too long"
	case strings.HasPrefix(message, "a map key must be"):
		message = "a key must be a name, quoted text, a number or an expression in parentheses"
	case !strings.HasPrefix(message, "unexpected token"):
	case token == "{" && strings.HasSuffix(text[:at], "$"):
		at, message = at-1, "unexpected ${ inside an expression: write the name alone"
	case token == "=":
		message = `unexpected "=": compare with ==`
	case token == "#":
		message = `unexpected "#": it stands for the item only inside a function such as filter or map`
	default:
		message = "unexpected " + strconv.Quote(abridged(token, 40))
	}
	return CompileErrors{{Offset: at, Message: "syntax error: " + message}}
}

// numberLiteral reads a number as the expr language writes it: 1_000, .5, 0x2A, 0o52, 0b1010.
func numberLiteral(text string) (Value, bool) {
	text = strings.ReplaceAll(text, "_", "")
	if len(text) > 1 && len(text) <= maxDigits && strings.ContainsRune("xXoObB", rune(text[1])) {
		n, ok := new(big.Int).SetString(text, 0)
		if !ok {
			return nil, false
		}
		text = n.String()
	}
	return looseNumber(text)
}

// path writes node as a message names it, if it is a variable or an item with keys and indexes after it.
func (s *syntax) path(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return node.Value
	case *ast.PointerNode:
		return "#" + node.Name
	case *ast.IntegerNode:
		return s.numbers[node.Location().From]
	case *ast.ChainNode:
		return s.path(node.Node)
	case *ast.MemberNode:
		base := s.path(node.Node)
		if base == "" {
			return ""
		}
		if key, ok := node.Property.(*ast.StringNode); ok {
			return base + "." + key.Value
		}
		if index := s.path(node.Property); index != "" {
			return base + "[" + index + "]"
		}
		return base + "[…]"
	}
	return ""
}
