package decision

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// The most that a message has of one text, in characters, and of one list.
const (
	maxShown  = 60
	maxListed = 12
)

func abridge(text string) string {
	if short := fmt.Sprintf("%.*s", maxShown, text); short != text {
		return short + "…"
	}
	return text
}

func quote(text string) string { return strconv.Quote(abridge(text)) }

func show(v expr.Value) string {
	if text, ok := v.(string); ok {
		return quote(text)
	}
	return abridge(expr.Text(v))
}

func describe(n *source.Node) string {
	if n.Kind == source.Null || n.Kind == source.List || n.Kind == source.Map {
		return n.Kind.String()
	}
	return quote(n.Text)
}

// list joins at least one word, as in "a, b or c".
func list(words []string, conjunction string) string {
	last := len(words) - 1
	switch {
	case last == 0:
		return words[0]
	case last > maxListed:
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:maxListed], ", "), conjunction, len(words)-maxListed)
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

func rowsText(rows []int) string {
	words := make([]string, len(rows))
	for i, row := range rows {
		words[i] = strconv.Itoa(row)
	}
	if len(rows) == 1 {
		return "row " + words[0]
	}
	return "rows " + list(words, "and")
}

func (r *rule) String() string {
	if r.name == "" {
		return fmt.Sprintf("row %d", r.row)
	}
	return fmt.Sprintf("row %d (%s)", r.row, abridge(r.name))
}
