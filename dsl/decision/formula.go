package decision

import (
	"cmp"
	"time"

	"github.com/segno/segno/expr"
)

// formula compiles an expression over a and b. With these a table orders and adds exactly as expressions do.
func formula(text string) *expr.Program {
	p, err := expr.Compile(text, &expr.Context{Declared: func(string) bool { return true }})
	if err != nil {
		panic(err) // The text is this package's own.
	}
	return p
}

func formulas(texts ...string) []*expr.Program {
	programs := make([]*expr.Program, len(texts))
	for i, text := range texts {
		programs[i] = formula(text)
	}
	return programs
}

// operands are the a and b of a formula.
type operands [2]expr.Value

func (o operands) Variable(name string) (expr.Value, error) { return o[name[0]-'a'], nil }
func (o operands) Now() time.Time                           { return time.Time{} }

var less = formula("a < b")

// compare orders two values of one type that a cell may hold.
func compare(a, b expr.Value) int {
	switch x := a.(type) {
	case bool:
		return cmp.Compare(expr.Text(a), expr.Text(b))
	case string:
		return cmp.Compare(x, b.(string))
	case int:
		if y, ok := b.(int); ok {
			return cmp.Compare(x, y)
		}
	}
	if expr.Equal(a, b) {
		return 0
	}
	if below, _ := less.Test(operands{a, b}); below { // it fails only for values of two types
		return -1
	}
	return 1
}
