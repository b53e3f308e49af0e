package source

import (
	"errors"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// parse returns the content of the file's one document, or nil after an error.
func (f *File) parse(s *scanner) *yaml.Node {
	text := string(s.masked)
	if f.unterminated {
		text = text[:len(text)-1]
	}
	hidden := hide.Replace(text)
	s.hidden = s.hidden || hidden != text
	decoder := yaml.NewDecoder(strings.NewReader(hidden))
	var first *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			if first == nil {
				f.Errorf(f.pos(1, 1), "the file is empty")
			}
			return first
		case err != nil:
			f.syntaxError(err, decoder)
			return nil
		case isEmpty(document.Content[0]):
		case first != nil:
			f.Errorf(f.pos(document.Line, document.Column), "a second YAML document starts here, and a file holds only one").
				Suggestion = "move it to a file of its own"
			return first
		default:
			first = document.Content[0]
		}
	}
}

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == "" }

// mark reads a position from the decoder's parser. yaml.v3 publishes none, and its message has only a
// line, mostly that of the enclosing block. The library is no longer changed, and tests pin these fields.
func (f *File) mark(decoder *yaml.Decoder, name string) int {
	v := reflect.ValueOf(decoder)
	for _, field := range []string{"parser", "parser", name} {
		if v = reflect.Indirect(v).FieldByName(field); !v.IsValid() {
			return 0
		}
	}
	return f.offsetOf(int(v.FieldByName("line").Int())+1, int(v.FieldByName("column").Int())+1)
}

// syntaxError reports yaml.v3's error where the mistake is, in plain words.
func (f *File) syntaxError(err error, decoder *yaml.Decoder) {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	offset, message := f.explain(problem, f.mark(decoder, "problem_mark"), f.mark(decoder, "context_mark"))
	if start, ok := f.unquotedRange(offset); ok {
		offset, message = start, "YAML takes the bracket of this range for that of a list: put the range in quotes"
	}
	pos := f.posAt(offset)
	// After a trap on the same line, this is the same mistake again.
	if !slices.ContainsFunc(f.errors, func(e *Error) bool { return e.Pos.Line == pos.Line }) {
		f.Errorf(pos, "%s", message)
	}
}

// unevenRange matches a value such as [1..5), (1..5] or ]1..5[, after what may stand before a value.
var unevenRange = regexp.MustCompile(`(?:[:-] |[\[,]) *(\[` + rangeEnds + `[)\[]|\]` + rangeEnds + `[)\[\]]|\(` + rangeEnds + `\])`)

const rangeEnds = `[^,()\[\]"']+\.\.[^,()\[\]"']+`

// unquotedRange finds, on the line of an offset, a range of a decision table whose brackets do not pair up.
func (f *File) unquotedRange(offset int) (start int, found bool) {
	number := f.posAt(offset).Line
	line := string(f.line(number))
	match := unevenRange.FindStringSubmatchIndex(line)
	if match == nil || strings.Count(line[:match[2]], `"`)%2 == 1 || strings.Count(line[:match[2]], "'")%2 == 1 {
		return 0, false
	}
	return f.lines[number-1] + utf8.RuneCountInString(line[:match[2]]), true
}

// explain words a problem that was met at one offset, within something that began at another.
func (f *File) explain(problem string, at, within int) (offset int, message string) {
	lineStart := f.lines[f.posAt(at).Line-1]
	first := f.skipBlanks(lineStart)
	switch problem {
	case "did not find expected key", "did not find expected '-' indicator", "did not find expected <document start>":
		switch {
		case strings.ContainsRune("]}", f.at(at)):
			return at, `this "` + string(f.at(at)) + `" closes nothing: remove it, or put the value in quotes`
		case at != first:
			return at, "the value goes on after YAML has ended it: put all of it in quotes"
		case f.posAt(at).Col != f.posAt(within).Col || strings.HasSuffix(problem, ">"):
			return at, "the indentation of this line matches no list or map above it"
		case f.at(at) == '-':
			return at, `a list item cannot stand among the keys of a map: check its indentation`
		}
		return at, `this line stands among the items of a list, but does not start with "- ": check its indentation`
	case "mapping values are not allowed in this context":
		if slices.Contains(f.text[lineStart:first], '\t') {
			return lineStart, tabMessage
		}
		if before := string(f.text[first:max(at, first)]); strings.Contains(before, ": ") {
			return at, colonInValue
		}
		return first, `this key continues the value above it: check its indentation and that the line above has its ": ", or put the value in quotes`
	case "could not find expected ':'":
		return within, `this line needs a key followed by ": ", or "- " if it is a list item, or more indentation`
	case "block sequence entries are not allowed in this context":
		return at, `a list cannot start on the line of its key: move "- " to a new line, or put the value in quotes`
	case "mapping keys are not allowed in this context":
		return at, `an unquoted value cannot start with "?": put it in quotes`
	case "did not find expected ',' or ']'", "did not find expected ',' or '}'":
		return f.explainFlow(at, within)
	case "did not find expected node content":
		if opening := f.unclosedBefore(at); opening >= 0 && (at == first || f.at(at) == '\n') {
			return opening, `this "` + string(f.at(opening)) + `" is not closed`
		}
		return at, "a value is missing here, or needs quotes"
	case "found unknown escape character", "did not find expected hexdecimal number", "found invalid Unicode character escape code":
		return at, `this is not an escape that YAML knows: write \\ for a backslash, or use single quotes`
	case "found unexpected end of stream", "found unexpected document indicator":
		return within, "this quote is not closed"
	case "found a tab character that violates indentation", "found a tab character where an indentation space is expected":
		return at, tabMessage
	}
	return at, "this is not valid YAML: " + problem
}

// explainFlow tells a bracket that is never closed from a mistake between brackets.
func (f *File) explainFlow(at, opening int) (offset int, message string) {
	closing := map[rune]string{'[': "]", '{': "}"}[f.at(opening)]
	depth := 0
	for _, c := range f.text[opening:] {
		if c == f.at(opening) {
			depth++
		} else if string(c) == closing {
			if depth--; depth == 0 {
				return at, `expected "," or "` + closing + `" here: add a comma, or put the value in quotes`
			}
		}
	}
	return opening, `this "` + string(f.at(opening)) + `" is not closed with "` + closing + `"`
}

// unclosedBefore returns the offset of the innermost [ or { that is open at an offset, or -1.
func (f *File) unclosedBefore(offset int) int {
	depth := 0
	for i := offset - 1; i >= 0; i-- {
		switch f.text[i] {
		case ']', '}':
			depth++
		case '[', '{':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
