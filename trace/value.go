package trace

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Value shows the first width characters of a value. It is JSON, except that XML, times and durations
// have no quotes, so that they can be told from text.
func Value(v expr.Value, width int) string {
	w := writer{enough: width * utf8.UTFMax}
	w.value(v)
	return Printable(cut(w.String(), width))
}

// Fault shows a fault's name, and its message and data if it has them.
func Fault(f *expr.Fault) string {
	if f == nil {
		return "no fault"
	}
	text := cut(f.Name, valueWidth)
	if f.Message != "" {
		text += ": " + cut(f.Message, reasonWidth)
	}
	if f.Data != nil {
		text += " (" + Value(f.Data, valueWidth) + ")"
	}
	return Printable(text)
}

// Printable spells out the characters that a terminal would obey or hide.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func cut(text string, width int) string {
	for i := range text {
		if width == 0 {
			return text[:i] + "…"
		}
		width--
	}
	return text
}

// writer stops once it has enough bytes, so a large value costs little more than a small one.
type writer struct {
	strings.Builder
	enough int
}

func (w *writer) full() bool { return w.Len() > w.enough }

func (w *writer) value(v expr.Value) {
	switch v := v.(type) {
	case string:
		w.Write(expr.JSON(cut(v, w.enough)))
	case *xmltree.Node:
		w.WriteString(cut(v.String(), w.enough))
	case []any:
		w.items("[", len(v), "]", func(i int) { w.value(v[i]) })
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		w.items("{", len(keys), "}", func(i int) {
			w.value(keys[i])
			w.WriteByte(':')
			w.value(v[keys[i]])
		})
	default:
		w.WriteString(expr.Text(v))
	}
}

func (w *writer) items(before string, count int, after string, item func(int)) {
	w.WriteString(before)
	for i := 0; i < count && !w.full(); i++ {
		if i > 0 {
			w.WriteByte(',')
		}
		item(i)
	}
	w.WriteString(after)
}
