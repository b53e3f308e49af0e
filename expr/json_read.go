package expr

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/expr/xmltree"
)

// ParseData reads XML if data starts with '<', and otherwise JSON.
func ParseData(data []byte) (Value, error) {
	// Whatever the encoding, these are the bytes of byte order marks and white space.
	if start := bytes.TrimLeft(data, "\xef\xbb\xbf\xfe\xff\x00 \t\r\n"); !bytes.HasPrefix(start, []byte("<")) {
		return ParseJSON(data)
	}
	root, err := xmltree.Parse(data)
	if err != nil {
		return nil, err
	}
	return root, nil
}

// ParseJSON reads one JSON value in UTF-8 or, after a byte order mark, UTF-16. Numbers keep all
// their digits. It refuses a repeated key, text after the value and nesting past MaxDepth.
func ParseJSON(data []byte) (Value, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	r := jsonReader{data: data}
	v, err := r.value(0)
	if err != nil {
		return nil, err
	}
	if r.skipSpace(); r.at < len(data) {
		return nil, r.expected("nothing after the value")
	}
	return v, nil
}

type jsonReader struct {
	data []byte
	at   int
}

func (r *jsonReader) errorf(format string, args ...any) error {
	before := r.data[:r.at]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("invalid JSON at line %d, column %d: %s", line, column, fmt.Sprintf(format, args...))
}

func (r *jsonReader) expected(what string) error {
	switch c, size := utf8.DecodeRune(r.data[r.at:]); {
	case len(bytes.TrimSpace(r.data)) == 0:
		return r.errorf("expected %s, but the text is empty", what)
	case size == 0:
		return r.errorf("expected %s, but the text ends", what)
	case c == 0:
		return r.errorf("a NUL byte: is this UTF-16 without a byte order mark?")
	case c == utf8.RuneError && size == 1:
		return r.errorf("the byte 0x%02X is not UTF-8: save the text as UTF-8", r.data[r.at])
	default:
		return r.errorf("expected %s, found %s%s", what, strconv.QuoteRune(c), r.habit())
	}
}

// habit names what comes next, if it is something that other notations have and JSON has not.
func (r *jsonReader) habit() string {
	next := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return bytes.HasPrefix(r.data[r.at:], []byte(start)) })
	}
	switch {
	case next("]", "}") && bytes.HasSuffix(bytes.TrimSpace(r.data[:r.at]), []byte(",")):
		return ": JSON has no comma after the last item"
	case next("//", "/*", "#"):
		return ": JSON has no comments"
	case next("NaN", "Infinity"):
		return ": JSON has no NaN or Infinity"
	case next("'", "“", "‘"):
		return `: JSON's only quote is "`
	case next("```"):
		return ": remove the Markdown code fence"
	}
	return ""
}

func (r *jsonReader) skipSpace() {
	for r.at < len(r.data) {
		if c := r.data[r.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return
		}
		r.at++
	}
}

// accept passes over token, if it comes next.
func (r *jsonReader) accept(token string) bool {
	r.skipSpace()
	end := r.at + len(token)
	if end > len(r.data) || string(r.data[r.at:end]) != token {
		return false
	}
	r.at = end
	return true
}

func (r *jsonReader) value(depth int) (Value, error) {
	if r.skipSpace(); r.at == len(r.data) {
		return nil, r.expected("a value")
	}
	switch c := r.data[r.at]; {
	case c == '"':
		return r.text()
	case c == '-' || '0' <= c && c <= '9':
		return r.number()
	case (c == '[' || c == '{') && depth >= MaxDepth:
		return nil, r.errorf("nested more than %d deep", MaxDepth)
	case r.accept("{"):
		return r.object(depth + 1)
	case r.accept("["):
		return r.array(depth + 1)
	case r.accept("true"):
		return true, nil
	case r.accept("false"):
		return false, nil
	case r.accept("null"):
		return nil, nil
	}
	return nil, r.expected("a value")
}

func (r *jsonReader) array(depth int) (Value, error) {
	list := []any{}
	for !r.accept("]") {
		if len(list) > 0 && !r.accept(",") {
			return nil, r.expected("',' or ']'")
		}
		item, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}

func (r *jsonReader) object(depth int) (Value, error) {
	m := map[string]any{}
	for !r.accept("}") {
		if len(m) > 0 && !r.accept(",") {
			return nil, r.expected("',' or '}'")
		}
		r.skipSpace()
		start := r.at
		if start == len(r.data) || r.data[start] != '"' {
			return nil, r.expected("a key in double quotes")
		}
		key, err := r.text()
		if err != nil {
			return nil, err
		}
		if _, repeated := m[key]; repeated {
			r.at = start
			return nil, r.errorf("duplicate key %q", abridged(key, 40))
		}
		if !r.accept(":") {
			return nil, r.expected("':'")
		}
		if m[key], err = r.value(depth); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (r *jsonReader) number() (Value, error) {
	end := r.at
	for end < len(r.data) && strings.IndexByte("0123456789.-+eE", r.data[end]) >= 0 {
		end++
	}
	text := string(r.data[r.at:end])
	v, ok := ParseNumber(text)
	switch {
	case ok:
		r.at = end
		return v, nil
	case json.Valid([]byte(text)):
		return nil, r.errorf("the number %s is out of range: the limits are 1e±%d and %d digits",
			abridged(text, 40), maxMagnitude, maxDigits)
	}
	return nil, r.errorf("%s is not a number", abridged(text, 40))
}

// text reads the string whose opening quote is next.
func (r *jsonReader) text() (string, error) {
	start, escaped := r.at, false
	for r.at++; r.at < len(r.data); r.at++ {
		switch c := r.data[r.at]; {
		case c == '"':
			r.at++
			if !escaped {
				return string(r.data[start+1 : r.at-1]), nil
			}
			var text string
			if err := json.Unmarshal(r.data[start:r.at], &text); err != nil {
				r.at = start
				return "", r.errorf("%v", err)
			}
			return text, nil
		case c == '\\' && r.at+1 < len(r.data):
			escaped = true
			if err := r.escape(); err != nil {
				return "", err
			}
		case c < ' ':
			return "", r.expected("a closing quote")
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRune(r.data[r.at:])
			if size == 1 {
				return "", r.expected("UTF-8")
			}
			r.at += size - 1
		}
	}
	return "", r.expected("a closing quote")
}

// escape moves from a backslash into its escape. It refuses half a surrogate pair, which
// encoding/json would silently replace.
func (r *jsonReader) escape() error {
	const length = len(`\u0000`)
	unit := func(at int) rune {
		if at+length > len(r.data) || r.data[at] != '\\' || r.data[at+1] != 'u' {
			return 0
		}
		n, _ := strconv.ParseUint(string(r.data[at+2:at+length]), 16, 16) // bad digits are reported later
		return rune(n)
	}
	if first := unit(r.at); utf16.IsSurrogate(first) {
		if utf16.DecodeRune(first, unit(r.at+length)) == utf8.RuneError {
			return r.errorf("%s is half of a surrogate pair, and no character", r.data[r.at:r.at+length])
		}
		r.at += length
	}
	r.at++
	return nil
}
