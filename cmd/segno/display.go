package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// The most characters of a value that a table shows, and that a list of fields does.
const (
	cellWidth  = 60
	fieldWidth = 200
)

// table prints rows in columns. No cell can break a line or reach the terminal raw.
func (s *stream) table(rows [][]string) {
	var aligned bytes.Buffer
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(w, trace.Printable(cell), "\t")
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		s.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

// fields are the rows of a table of names and what they have.
type fields [][]string

// add puts the name before the first of the lines, and leaves out those that are empty.
func (f *fields) add(name string, lines ...string) {
	for _, line := range lines {
		if line != "" {
			*f, name = append(*f, []string{name, line}), ""
		}
	}
}

// document prints JSON or XML whole. On a terminal, what that would obey is written as JSON escapes it.
func (s *stream) document(data []byte) {
	text := string(bytes.TrimSpace(data))
	if s.terminal {
		text = escapeControls(text)
	}
	s.printf("%s\n", text)
}

func escapeControls(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// glimpse is the start of a value, or nothing if it is null.
func glimpse(data json.RawMessage, width int) string {
	value, err := expr.ParseJSON(data)
	if err != nil || value == nil {
		return ""
	}
	return trace.Value(value, width)
}

func faultText(name, message string, data json.RawMessage) string {
	value, _ := expr.ParseJSON(data) // null if there is none
	return trace.Fault(&expr.Fault{Name: name, Message: message, Data: value})
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.RFC3339)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func abridge(text string, width int) string {
	if start := fmt.Sprintf("%.*s", width, text); len(start) < len(text) {
		return start + "…"
	}
	return text
}
