package layout

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	// notText is what Segno reads as null, a boolean, a number or a merge.
	notText = regexp.MustCompile(`^(|~|<<|null|Null|NULL|true|True|TRUE|false|False|FALSE|-?\d+(\.\d+)?([eE][-+]?\d+)?)$`)
	syntax  = regexp.MustCompile("^[-?:,\\[\\]{}#&*!|>'\"%@` ]|^\\.\\.\\.|: | #|[: ]$")
)

func unprintable(r rune) bool { return !unicode.IsPrint(r) }

func blankUnprintable(r rune) rune {
	if unprintable(r) {
		return ' '
	}
	return r
}

// oneLine writes text as a scalar. inside is true between brackets, where more characters are YAML's.
func oneLine(text string, inside bool) string {
	if notText.MatchString(text) || syntax.MatchString(text) || strings.ContainsFunc(text, unprintable) || inside && strings.ContainsAny(text, ",?[]{}") {
		return quote(text)
	}
	return text
}

// quote takes the quotes that need no escape. All of Go's escapes are also YAML's.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, unprintable) {
		return "'" + text + "'"
	}
	return strconv.Quote(text)
}

// fitsBlock reports whether text has several lines, which a literal block keeps exactly.
func fitsBlock(text string) bool {
	return strings.Contains(text, "\n") && text == strings.TrimSpace(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && unprintable(r) })
}
