package xpath

import "fmt"

// Call is a call as it is written.
type Call struct {
	// Name has its prefix, if any. Node types such as text() count as calls.
	Name   string
	Offset int
	// Literals has an entry for each argument: its text if it is one string literal, and else nil.
	Literals []*string
}

// Calls lists the calls in an expression or an XSLT pattern, knowing nothing of the functions. It refuses
// a name that stands where only an operator can, which a lenient parser would read as an operator and another name.
func Calls(text string) ([]Call, error) {
	var calls []Call
	// open has, for each open bracket, the index of the call whose arguments it holds, or -1.
	var open []int
	var last, beforeLast token
	for l := (lexer{text: text}); ; {
		afterOperand := l.afterOperand
		t := l.scan()
		switch {
		case t.kind == endToken:
			return calls, nil
		case t.kind == badToken:
			return nil, &Error{Offset: t.offset, Message: t.text}
		case afterOperand && (t.kind == nameToken || t.kind == callToken || t.kind == axisToken):
			return nil, &Error{Offset: t.offset, Message: fmt.Sprintf("an operator is missing before %s", t)}
		case t.kind == callToken:
			calls = append(calls, Call{Name: t.text, Offset: t.offset})
		case t.is("(") && last.kind == callToken:
			open = append(open, len(calls)-1)
		case t.is("(") || t.is("["):
			open = append(open, -1)
		case len(open) > 0 && (t.is(",") || t.is(")") || t.is("]")):
			if i := open[len(open)-1]; i >= 0 && !last.is("(") {
				var literal *string
				if last.kind == literalToken && (beforeLast.is("(") || beforeLast.is(",")) {
					literal = new(last.text)
				}
				calls[i].Literals = append(calls[i].Literals, literal)
			}
			if !t.is(",") {
				open = open[:len(open)-1]
			}
		}
		last, beforeLast = t, last
	}
}
