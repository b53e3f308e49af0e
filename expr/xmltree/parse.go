package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Error is a mistake in an XML text.
type Error struct {
	Line, Column int // from 1; columns count characters
	Offset       int // in bytes of the text as UTF-8
	Message      string
	Prefix       string // the undeclared prefix, if that is the mistake
}

func (e *Error) Error() string {
	return fmt.Sprintf("invalid XML at line %d, column %d: %s", e.Line, e.Column, e.Message)
}

func errorAt(text string, offset int, format string, args ...any) *Error {
	before := strings.TrimPrefix(text[:offset], byteOrderMark)
	return &Error{
		Line:    1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]),
		Offset:  offset,
		Message: fmt.Sprintf(format, args...),
	}
}

// Parse reads a document in the encoding that its first bytes or its declaration give, and returns its root
// element. It refuses a DTD and nesting past MaxDepth. The error is an *Error.
func Parse(data []byte) (*Node, error) {
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return ParseText(text)
}

// ParseText is Parse for what is text already: a declared encoding is ignored.
func ParseText(text string) (*Node, error) { return ParseWith(text, nil) }

// ParseWith is ParseText for a text that may use some prefixes without declaring them. The root element
// declares those that it does use.
func ParseWith(text string, namespaces map[string]string) (*Node, error) {
	if at, err := badCharacter(text); err != nil {
		return nil, errorAt(text, at, "%v", err)
	}
	p := &parser{
		builder: newBuilder(min(strings.Count(text, "<"), len(text)/8)), // about one part for each tag
		source:  text,
		offered: namespaces,
		names:   map[Name]*Name{},
	}
	if err := p.document(); err != nil {
		return nil, err
	}
	return p.finish()
}

// A parser builds a tree from the tokens of encoding/xml, and makes the checks that it leaves out.
type parser struct {
	*builder
	source  string
	offered map[string]string
	names   map[Name]*Name
	offset  int    // of the current token
	raw     string // the current token as it is written
}

func (p *parser) errorf(format string, args ...any) *Error {
	return errorAt(p.source, p.offset, format, args...)
}

func (p *parser) document() error {
	body := strings.TrimLeft(strings.TrimPrefix(p.source, byteOrderMark), whitespace)
	begin := len(p.source) - len(body)
	decoder := xml.NewDecoder(strings.NewReader(body))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		p.offset = begin + int(decoder.InputOffset())
		if rest := p.source[p.offset:]; len(rest) >= 9 && rest[1] == '!' && strings.EqualFold(rest[:9], "<!DOCTYPE") {
			return p.errorf("a DTD (<!DOCTYPE ...>) is not allowed")
		}
		token, err := decoder.RawToken()
		end := begin + int(decoder.InputOffset())
		if errors.Is(err, io.EOF) {
			return p.endOfText()
		}
		if err != nil {
			return errorAt(p.source, end, "%.200s", describe(err))
		}
		p.raw = p.source[p.offset:end]
		if err := p.token(token, p.offset == begin); err != nil {
			return err
		}
	}
}

func describe(err error) string {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return strings.TrimPrefix(err.Error(), "xml: ")
	case strings.HasPrefix(syntax.Msg, "invalid character entity"):
		return syntax.Msg + "; a plain & is written &amp;"
	}
	return strings.Replace(syntax.Msg, "EOF", "end of text", 1)
}

func (p *parser) innermost() *Name { return p.parts[p.open[len(p.open)-1].at].name }

func (p *parser) endOfText() error {
	switch {
	case len(p.open) > 0:
		return p.errorf("the text ends before <%.80s> is closed", p.innermost())
	case len(p.parts) == 0:
		return p.errorf("there is no element")
	}
	return nil
}

func (p *parser) token(token xml.Token, first bool) error {
	switch t := token.(type) {
	case xml.StartElement:
		return p.startTag(t)
	case xml.EndElement:
		closed := Name{Prefix: t.Name.Space, Local: t.Name.Local}
		if len(p.open) == 0 {
			return p.errorf("</%.80s> closes nothing", closed)
		}
		if open := p.innermost(); open.Prefix != closed.Prefix || open.Local != closed.Local {
			return p.errorf("<%.80s> is closed by </%.80s>", open, closed)
		}
		p.end()
	case xml.CharData:
		return p.characters(string(t))
	case xml.Comment:
		p.remark(Comment, noName, t)
	case xml.ProcInst:
		return p.instruction(t, first)
	case xml.Directive:
		return p.errorf("a DTD declaration (<!...>) is not allowed")
	}
	return nil
}

func (p *parser) characters(text string) error {
	if len(p.open) == 0 {
		if rest := strings.TrimLeft(p.raw, whitespace); rest != "" {
			return errorAt(p.source, p.offset+len(p.raw)-len(rest), "there is text outside the root element")
		}
		return nil
	}
	p.leaf(Text, noName, text)
	if strings.HasPrefix(p.raw, "<![CDATA[") {
		return nil
	}
	return p.checkReferences()
}

var surrogateReference = regexp.MustCompile(
	`^&#(x0*[dD][89a-fA-F][[:xdigit:]]{2}|0*5(529[6-9]|5[3-9]\d\d|6\d{3}|7[0-2]\d\d|73[0-3]\d|734[0-3]));`)

// checkReferences refuses references to U+D800..U+DFFF, which encoding/xml turns into U+FFFD.
func (p *parser) checkReferences() error {
	for rest := p.raw; ; rest = rest[2:] {
		at := strings.Index(rest, "&#")
		if at < 0 {
			return nil
		}
		rest = rest[at:]
		reference := rest[:strings.IndexByte(rest, ';')+1]
		if len(reference) >= len("&#55296;") && surrogateReference.MatchString(reference) {
			return errorAt(p.source, p.offset+len(p.raw)-len(rest), "%.40s is half of a surrogate pair, not a character", reference)
		}
	}
}

func (p *parser) instruction(t xml.ProcInst, first bool) error {
	switch {
	case t.Target == "xml" && first:
	case strings.EqualFold(t.Target, "xml"):
		return p.errorf("the declaration <?xml ...?> must come first, and in lower case")
	case strings.Contains(t.Target, ":"):
		return p.errorf("the name of the processing instruction %.80q has a colon", t.Target)
	case len(t.Inst) > 0 && !strings.Contains(whitespace, p.raw[2+len(t.Target):][:1]):
		return p.errorf("a space must follow <?%.80s", t.Target)
	default:
		p.remark(Instruction, p.intern(Name{Local: t.Target}), t.Inst)
	}
	return nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// remark adds a comment or processing instruction. Those outside the root are no part of the value.
func (p *parser) remark(kind Kind, name *Name, data []byte) {
	if len(p.open) > 0 {
		p.leaf(kind, name, lineEnds.Replace(string(data)))
	}
}

func (p *parser) intern(name Name) *Name {
	known := p.names[name]
	if known == nil {
		known = new(name)
		p.names[name] = known
	}
	return known
}
