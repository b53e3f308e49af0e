package nats

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
)

// maxSubject keeps well within a server's 4096 bytes for a line, past which it would end the connection of all calls.
const maxSubject = 2048

// subjectOf fills the holes. With no phrase the subject is the operation.
func subjectOf(written phrase.Phrase, call partner.Call) (string, error) {
	if len(written) == 0 {
		written = phrase.Phrase{{Text: call.Operation}}
	}
	subject, err := written.Fill(call, "the subject", oneToken)
	if err != nil {
		return "", err
	}
	if err := checkSubject(subject, false); err != nil {
		return "", expr.Faultf(expr.InvalidMessage, "%s.%s: %v", call.Partner, call.Operation, err)
	}
	return subject, nil
}

func oneToken(before string, value expr.Value, text string) (problem string) {
	switch _, single := expr.KeyText(value); {
	case !single:
		return "is " + expr.TypeName(value)
	case text == "":
		return "is empty"
	case strings.ContainsAny(text, ".*>") || !printable(text):
		return "holds a dot, a wildcard, white space or a control character"
	case before == "" && (text[0] == '$' || strings.HasPrefix(text, "_INBOX")):
		return "would begin one of NATS's own subjects"
	}
	return ""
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
