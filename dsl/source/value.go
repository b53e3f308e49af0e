package source

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/expr"
)

// Template compiles any YAML as a value. names is what is in scope, for suggestions. The result is never
// nil: a part that has an error stands as null.
func (f *File) Template(n *Node, c *expr.Context, names []string) *expr.Template {
	if n == nil {
		return expr.Constant(nil)
	}
	if c == nil {
		c = &expr.Context{}
	}
	switch n.Kind {
	case Bool:
		return expr.Constant(n.Text == "true")
	case Number:
		number, ok := expr.ParseNumber(n.Text)
		if ok {
			return expr.Constant(number)
		}
		f.Errorf(n.Pos, "the number %s is out of range; if it is text, put it in quotes", shorten(n.Text, maxQuoted))
	case Text:
		if strings.Contains(n.Text, "${") {
			return f.compiled(n, expr.CompileText, c, names)
		}
		if !f.reportBareExpression(n, c) {
			return expr.Constant(n.Text)
		}
	case List:
		items := make([]*expr.Template, len(n.Items))
		for i, item := range n.Items {
			items[i] = f.Template(item, c, names)
		}
		return expr.ListOf(items)
	case Map:
		kept := f.withoutLoneKeys(n)
		if n.Get("$xml") == nil {
			return f.mapTemplate(kept, c, names)
		}
		if len(kept.Entries) == len(n.Entries) { // else the XML is cut short
			return f.xmlTemplate(n, c, names)
		}
	}
	return expr.Constant(nil)
}

func (f *File) compiled(n *Node, compile func(string, *expr.Context) (*expr.Template, error), c *expr.Context, names []string) *expr.Template {
	t, err := compile(n.Text, c)
	if err != nil {
		f.ReportCompile(n, err, names)
		return expr.Constant(nil)
	}
	return t
}

// withoutLoneKeys reports and leaves out the entries with no colon, which are mostly text that a comma has cut.
func (f *File) withoutLoneKeys(n *Node) *Node {
	kept := *n
	kept.Entries = make([]Entry, 0, len(n.Entries))
	for i, entry := range n.Entries {
		switch key := entry.Key; {
		case !entry.Value.noColon:
			kept.Entries = append(kept.Entries, entry)
		case i > 0 && n.Entries[i-1].Value.noColon: // more of the same text
		case strings.Contains(key.Text, ":"):
			f.Errorf(key.Pos, "%q is read as a key with no value: put a space after the colon, or put the text in quotes", shorten(key.Text, maxQuoted))
		default:
			f.Errorf(key.Pos, "%q has no colon, and is read as a key: inside {} a comma ends a value, so put the text in quotes", shorten(key.Text, maxQuoted)).
				Suggestion = "for a key whose value is null, write " + shorten(key.Text, maxQuoted) + ": null"
		}
	}
	return &kept
}

func (f *File) mapTemplate(n *Node, c *expr.Context, names []string) *expr.Template {
	entries := make(map[string]*expr.Template, len(n.Entries))
	for _, entry := range n.Entries {
		key := entry.Key.Text
		if strings.Contains(strings.ReplaceAll(key, "$${", ""), "${") {
			f.Errorf(entry.Key.Pos, "a key cannot hold ${…}: compute the whole map with one expression, or write $${ to mean the text")
		}
		entries[strings.ReplaceAll(key, "$${", "${")] = f.Template(entry.Value, c, names)
	}
	return expr.MapOf(entries)
}

func (f *File) xmlTemplate(n *Node, c *expr.Context, names []string) *expr.Template {
	for _, entry := range n.Entries {
		if entry.Key.Text != "$xml" {
			f.Errorf(entry.Key.Pos, "the key %q cannot stand beside $xml, which is a whole value", shorten(entry.Key.Text, maxQuoted))
		}
	}
	xml := n.Get("$xml")
	if xml.Kind != Text {
		f.Errorf(xml.Pos, "$xml must be XML written as text, not %s", xml.Kind)
		return expr.Constant(nil)
	}
	return f.compiled(xml, expr.CompileXML, c, names)
}

// startsWithCall allows no space before the bracket, since "round (2)" is prose.
var startsWithCall = regexp.MustCompile(`^[A-Za-z][\w-]*\(`)

// mentionsVariable is true of little text, and is cheaper to see than whether the text compiles.
func mentionsVariable(text string, c *expr.Context) bool {
	if c.Language == expr.LanguageXPath {
		return strings.Contains(text, "$")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, c.Declared)
}

// reportBareExpression reports unquoted text that is an expression over variables in scope, or a call of a function.
func (f *File) reportBareExpression(n *Node, c *expr.Context) bool {
	if !n.Plain || c.Declared == nil {
		return false
	}
	call := startsWithCall.MatchString(n.Text)
	if !call && !mentionsVariable(n.Text, c) {
		return false
	}
	lenient := *c
	lenient.Keys = nil // with a wrong key it is still meant as an expression
	if p, err := expr.Compile(n.Text, &lenient); err != nil || !call && len(p.Variables()) == 0 {
		return false
	}
	hole := "${" + shorten(n.Text, maxQuoted) + "}"
	if n.inFlow {
		hole = inQuotes(hole)
	}
	f.Errorf(n.Pos, "this is text, but reads as an expression: write %s for its value, or put it in quotes to mean the text", hole)
	return true
}

// Program compiles a bare expression. It returns nil after an error, and for a nil node.
func (f *File) Program(n *Node, c *expr.Context, names []string) *expr.Program {
	if n == nil {
		return nil
	}
	if c == nil {
		c = &expr.Context{}
	}
	text := n.Text
	switch {
	case n.Kind == List || n.Kind == Map:
		f.Errorf(n.Pos, "expected an expression, not %s; if it is one, put it in quotes", n.Kind)
		return nil
	case n.Kind == Null && text == "":
		f.Errorf(n.Pos, "expected an expression, but there is nothing here")
		return nil
	case n.Kind == Bool && c.Language == expr.LanguageXPath:
		text += "()" // a bare true would select the elements of that name
	}
	p, err := expr.Compile(text, c)
	if err != nil {
		f.ReportCompile(n, err, names)
		return nil
	}
	return p
}

// ReportCompile records the error that came of compiling a scalar's text, each mistake in its position.
func (f *File) ReportCompile(n *Node, err error, names []string) {
	if err == nil || f.reportCut(n) {
		return
	}
	mistakes, ok := errors.AsType[expr.CompileErrors](err)
	if !ok {
		f.Errorf(n.Pos, "%v", err)
		return
	}
	for _, m := range mistakes {
		choices, label := m.Choices, "the choices are "
		if m.UnknownKind == expr.UnknownVariable {
			choices, label = names, "in scope here: "
		}
		if f.compared += len(choices); m.Unknown == "" || f.compared > maxCompared {
			choices = nil
		}
		pos := f.PosIn(n, m.Offset)
		var e *Error
		if m.Unknown == "env" && m.UnknownKind == expr.UnknownVariable {
			e = f.Errorf(pos, "%s; ${env.X} is allowed only in a binding or a source, and not in a mock", m.Message)
		} else if nearest, ok := Nearest(m.Unknown, choices); ok {
			e = f.Errorf(pos, "%s; did you mean %q?", m.Message, nearest)
		} else {
			e = f.Errorf(pos, "%s", m.Message)
		}
		if len(choices) > 0 && len(choices) <= maxChoices {
			e.Suggestion = label + strings.Join(slices.Compact(slices.Sorted(slices.Values(choices))), ", ")
		}
	}
}

const (
	// maxChoices is the longest list of names that still helps.
	maxChoices = 20
	// maxCompared bounds the search for suggestions in a file with thousands of both names and errors.
	maxCompared = 1 << 20
)

// reportCut reports an unquoted expression whose brackets or string are closed only in the comment after it.
func (f *File) reportCut(n *Node) bool {
	if !n.Plain || n.Kind != Text || len(f.text) == 0 || balanced(n.Text) {
		return false
	}
	pos := f.PosIn(n, len(n.Text))
	end := f.offsetOf(pos.Line, pos.Col)
	comment := f.skipBlanks(end)
	if f.at(comment) != '#' {
		return false
	}
	whole := n.Text
	for _, part := range strings.SplitAfterN(string(f.text[end:f.lineEnd(end)]), " #", maxChoices) {
		whole += part
		if meant := strings.TrimSpace(strings.TrimSuffix(whole, " #")); balanced(meant) {
			f.Errorf(f.posAt(comment), cutByComment).Suggestion = "write " + inQuotes(meant)
			return true
		}
	}
	return false
}

// balanced says whether an expression closes all its brackets and strings.
func balanced(text string) bool {
	depth, escaped := 0, false
	var quote rune
	for _, c := range text {
		switch {
		case escaped:
			escaped = false
		case quote != 0:
			if escaped = c == '\\'; c == quote {
				quote = 0
			}
		case isQuote(c):
			quote = c
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		}
	}
	return depth <= 0 && quote == 0
}
