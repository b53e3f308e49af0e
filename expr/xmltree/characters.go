package xmltree

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	whitespace    = " \t\r\n"
	byteOrderMark = "\uFEFF"
)

// signatures are the first bytes that give an encoding away, from appendix F of XML 1.0.
var signatures = []struct {
	start, name string
	encoding    encoding.Encoding
}{
	{"\xFF\xFE\x00\x00", "UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xFE\xFF", "UTF-32", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xFF\xFE", "UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xFE\xFF", "UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"<\x00", "UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\x00<", "UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)["']`)

// Decode returns a document's bytes as text.
func Decode(data []byte) (string, error) {
	for _, s := range signatures {
		if bytes.HasPrefix(data, []byte(s.start)) {
			return decodeAs(s.name, s.encoding, data)
		}
	}
	match := declaredEncoding.FindSubmatchIndex(data)
	if match == nil {
		return string(data), nil
	}
	label := string(data[match[2]:match[3]])
	declared, err := htmlindex.Get(label)
	if err != nil {
		return "", errorAt(string(data), match[2], "the encoding %.40q is not supported", label)
	}
	// A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
	if name, _ := htmlindex.Name(declared); strings.HasPrefix(name, "utf-") {
		return string(data), nil
	}
	return decodeAs(label, declared, data)
}

func decodeAs(name string, e encoding.Encoding, data []byte) (string, error) {
	text, err := e.NewDecoder().String(string(data))
	if err != nil {
		return "", errorAt("", 0, "the text is not valid %s: %v", name, err)
	}
	// Decoders put U+FFFD in place of bad bytes, without a word. One that was really there encodes back.
	if at := strings.Index(text, "\uFFFD"); at >= 0 {
		if again, _ := e.NewEncoder().String(text); again != string(data) {
			return "", errorAt(text, at, "the text is not valid %s", name)
		}
	}
	return text, nil
}

// IsCharacter reports whether XML can hold r.
func IsCharacter(r rune) bool {
	return r >= 0x20 && r <= 0xD7FF || r == '\n' || r == '\t' || r == '\r' ||
		r >= 0xE000 && r <= 0xFFFD || r >= 0x10000 && r <= utf8.MaxRune
}

// badCharacter finds the first thing in text that XML cannot hold.
func badCharacter(text string) (int, error) {
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD") {
			return at, fmt.Errorf("the byte 0x%02X is not valid UTF-8", text[at])
		}
		if !IsCharacter(r) {
			return at, fmt.Errorf("XML cannot hold the character %U", r)
		}
	}
	return 0, nil
}

func checkCharacters(text string) error {
	_, err := badCharacter(text)
	return err
}

// IsNameStart reports whether a name without a colon may begin with r, by XML 1.0, section 2.3.
func IsNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r == '_'
	}
	return r >= 0xC0 && r <= 0x2FF && r != 0xD7 && r != 0xF7 || r >= 0x370 && r <= 0x1FFF && r != 0x37E ||
		r == 0x200C || r == 0x200D || r >= 0x2070 && r <= 0x218F || r >= 0x2C00 && r <= 0x2FEF ||
		r >= 0x3001 && r <= 0xD7FF || r >= 0xF900 && r <= 0xFDCF || r >= 0xFDF0 && r < 0xFFFD ||
		r >= 0x10000 && r <= 0xEFFFF
}

// IsNameCharacter reports whether a name without a colon may go on with r.
func IsNameCharacter(r rune) bool {
	return IsNameStart(r) || r >= '0' && r <= '9' || r == '-' || r == '.' || r == 0xB7 ||
		r >= 0x300 && r <= 0x36F || r == 0x203F || r == 0x2040
}
