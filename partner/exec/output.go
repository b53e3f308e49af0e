package exec

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner/secret"
)

// meantAsData matches how an object, a list or an element begins, and not "[INFO] done", "[1/3]" or "<5 left".
var meantAsData = regexp.MustCompile(`^\s*(\{|\[\s*($|[{\["]|(-?[\d.]+|true|false|null)\s*(,|$))|<([?!]|[\pL_][\pL\pN_.:-]*([\s/>]|$)))`)

func parseAnswer(stdout []byte) (expr.Value, error) {
	value, notData := expr.ParseData(stdout)
	if notData == nil {
		return value, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stdout)
	switch {
	case meantAsData.Match(text):
		return nil, notData
	case err != nil || !utf8.Valid(text):
		return nil, errors.New("it is not UTF-8 text")
	}
	if line, ok := bytes.CutSuffix(text, []byte("\n")); ok {
		text = bytes.TrimSuffix(line, []byte("\r"))
	}
	if len(text) == 0 {
		return nil, nil
	}
	return string(text), nil
}

// How many bytes of stderr's end are kept to find secrets in, are in a fault's data, and are in its message.
const (
	stderrKept      = 64 << 10
	stderrInData    = 4 << 10
	stderrInMessage = 500
)

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(data []byte) (int, error) {
	if t.kept = append(t.kept, data...); len(t.kept) > 2*stderrKept {
		t.kept, t.cut = append(t.kept[:0], t.kept[len(t.kept)-stderrKept:]...), true
	}
	return len(data), nil
}

func (t *tail) text(secrets *secret.Env) string {
	text := strings.TrimSpace(strings.ToValidUTF8(secrets.Redact(string(t.kept)), "\uFFFD"))
	if t.cut { // it may begin with the end of a secret, which nothing would recognize
		return lastBytes(text, min(stderrInData, len(text)/2))
	}
	return lastBytes(text, stderrInData)
}

func lastBytes(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-most:], "")
}
