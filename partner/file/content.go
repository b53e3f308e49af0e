package file

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/expr"
)

// parse returns a file's message: text if its name says so, and else XML or JSON.
func parse(name string, content []byte) (expr.Value, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case err == nil && len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("it is empty")
	case extension != ".txt" && extension != ".csv":
		return expr.ParseData(content)
	case err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark")
	}
	return string(text), nil
}
