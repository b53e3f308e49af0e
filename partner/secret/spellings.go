package secret

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// shortEscapes are the patterns of what URLs, JSON and XML have besides escapes by number.
var shortEscapes = map[rune]string{
	' ': `\+`, '&': `&amp;`, '<': `&lt;`, '>': `&gt;`, '"': `&quot;|\\"`, '\'': `&apos;`,
	'/': `\\/`, '\\': `\\\\`, '\n': `\\n`, '\r': `\\r`, '\t': `\\t`,
}

// spellings returns a pattern for a text in which each character may be as it is, or escaped as in a URL,
// JSON or XML. Encoders differ in which characters they escape, but none escapes a plain letter or digit.
func spellings(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		if isPlain(r) {
			pattern.WriteRune(r)
			continue
		}
		pattern.WriteString("(?:(?i:")
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&pattern, "%%%02x", b)
		}
		pattern.WriteByte('|')
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&pattern, `\\u%04x`, unit)
		}
		fmt.Fprintf(&pattern, "|&#0*%d;|&#x0*%x;)|", r, r)
		if short := shortEscapes[r]; short != "" {
			pattern.WriteString(short + "|")
		}
		pattern.WriteString(regexp.QuoteMeta(string(r)) + ")")
	}
	return pattern.String()
}

// core returns the longest run of plain letters and digits in a text.
func core(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isPlain(r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func isPlain(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
