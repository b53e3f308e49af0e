package nats

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// maxSubject keeps well within a server's 4096 bytes for a line, past which it would end the connection of all calls.
const maxSubject = 2048

// Piece is a part of a subject: text, or else a hole that sees message.
type Piece struct {
	Text string
	Hole *expr.Program
}

// subjectOf fills the holes. With no pieces the subject is the operation.
func subjectOf(pieces []Piece, call partner.Call) (string, error) {
	if len(pieces) == 0 {
		pieces = []Piece{{Text: call.Operation}}
	}
	env := expr.Variables{Values: map[string]expr.Value{"message": call.Message}, Time: call.Time}
	var subject strings.Builder
	for _, piece := range pieces {
		if piece.Hole == nil {
			subject.WriteString(piece.Text)
			continue
		}
		value, err := piece.Hole.Eval(env)
		if err != nil {
			return "", err
		}
		token, err := tokenOf(value, subject.Len() == 0)
		if err != nil {
			return "", expr.Faultf(expr.Rejected, "${%s} cannot be part of a subject: %v", piece.Hole, err)
		}
		subject.WriteString(token)
	}
	if err := checkSubject(subject.String(), false); err != nil {
		return "", expr.Faultf(expr.Rejected, "%v", err)
	}
	return subject.String(), nil
}

func tokenOf(value expr.Value, first bool) (string, error) {
	switch value.(type) {
	case nil, []any, map[string]any:
		return "", fmt.Errorf("it is %s", expr.TypeName(value))
	}
	token, _ := expr.KeyText(value)
	switch {
	case token == "":
		return "", errors.New("it is empty")
	case len(token) > maxSubject:
		return "", fmt.Errorf("it is longer than %d bytes", maxSubject)
	case strings.ContainsAny(token, ".*>") || !printable(token):
		return "", fmt.Errorf("%.60q holds a dot, a wildcard, white space or a control character", token)
	case first && (token[0] == '$' || strings.HasPrefix(token, "_INBOX")):
		return "", fmt.Errorf("%.60q would begin one of NATS's own subjects", token)
	}
	return token, nil
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

func checkSubject(subject string, wildcards bool) error {
	if len(subject) > maxSubject {
		return fmt.Errorf("the subject is longer than %d bytes", maxSubject)
	}
	tokens := strings.Split(subject, ".")
	for i, token := range tokens {
		wild := token == "*" || token == ">" && i == len(tokens)-1
		if token == "" || !printable(token) || strings.ContainsAny(token, "*>") && (!wild || !wildcards) {
			return fmt.Errorf("%q is not a valid subject", subject)
		}
	}
	return nil
}
