package expr

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/segno/segno/expr/xmltree"
)

const misplacedHole = "a ${} in XML may stand only in an element's text or in the value of an attribute other than xmlns"

// An xmlTemplate is a tree, and the texts and attributes in it that have holes, in document order.
type xmlTemplate struct {
	source string
	tree   *xmltree.Node
	room   xmlRoom
	slots  []xmlSlot
}

// An xmlSlot has a hole between each two of its texts.
type xmlSlot struct {
	at    int
	texts []string
	holes []*Program
}

// CompileXML compiles the text of a $xml. It is parsed now, so that no value can change its structure.
func CompileXML(text string, c *Context) (*Template, error) {
	c = c.orEmpty()
	segments, err := c.Language.splitHoles(text)
	if err != nil {
		return nil, err
	}
	var mistakes CompileErrors
	holes := map[int]*Program{} // by the index of their segments
	for i, s := range segments {
		if s.hole {
			holes[i], err = Compile(s.text, c)
			inner, _ := errors.AsType[CompileErrors](err)
			mistakes = append(mistakes, inner.shifted(s.offset)...)
		}
	}

	outline := outlineOf(text, segments)
	t := &xmlTemplate{source: text}
	t.tree, err = xmltree.ParseWith(outline.text, c.Namespaces)
	if syntax, ok := errors.AsType[*xmltree.Error](err); ok {
		mistakes = append(mistakes, outline.compileError(syntax, c))
	} else {
		t.placeHoles(outline.mark, holes)
		for i := range holes {
			mistakes = append(mistakes, &CompileError{Offset: segments[i].offset - len("${"), Message: misplacedHole})
		}
	}
	if len(mistakes) > 0 {
		slices.SortStableFunc(mistakes, func(a, b *CompileError) int { return a.Offset - b.Offset })
		return nil, mistakes
	}
	if len(t.slots) == 0 {
		return Constant(t.tree), nil
	}
	t.room = roomIn(t.tree)
	return computed(t.eval), nil
}

// placeHoles makes the slots, and leaves in holes those that are in none.
func (t *xmlTemplate) placeHoles(mark string, holes map[int]*Program) {
	for at := range t.tree.Len() {
		if kind := t.tree.Kind(at); kind != xmltree.Text && kind != xmltree.Attribute {
			continue
		}
		pieces := strings.Split(t.tree.TextAt(at), mark)
		slot := xmlSlot{at: at, texts: []string{pieces[0]}}
		for i := 1; i+1 < len(pieces); i += 2 {
			index, _ := strconv.Atoi(pieces[i])
			slot.holes, slot.texts = append(slot.holes, holes[index]), append(slot.texts, pieces[i+1])
			delete(holes, index)
		}
		if len(slot.holes) > 0 {
			t.slots = append(t.slots, slot)
		}
	}
}

func (t *xmlTemplate) eval(env Env) (Value, error) {
	room := t.room
	content := make(map[int][]xmltree.Piece, len(t.slots))
	for _, slot := range t.slots {
		pieces := []xmltree.Piece{{Text: slot.texts[0]}}
		for i, hole := range slot.holes {
			v, err := hole.Eval(env)
			if err != nil {
				return nil, err
			}
			if pieces, err = room.fill(pieces, v, t.tree.Kind(slot.at) == xmltree.Text); err != nil {
				return nil, faultIn(hole.String(), err)
			}
			pieces = append(pieces, xmltree.Piece{Text: slot.texts[i+1]})
		}
		content[slot.at] = pieces
	}
	v, err := builtXML(t.tree.With(content))
	return v, faultIn(t.source, err)
}

// An xmlOutline is a template's text in a form that can be parsed: each hole is the index of its segment,
// between two marks.
type xmlOutline struct {
	text     string
	mark     string
	segments []segment
	starts   []int // of each segment, in text
}

func outlineOf(source string, segments []segment) xmlOutline {
	o := xmlOutline{mark: unusedCharacter(source), segments: segments}
	var text strings.Builder
	for i, s := range segments {
		o.starts = append(o.starts, text.Len())
		if s.hole {
			s.text = o.mark + strconv.Itoa(i) + o.mark
		}
		text.WriteString(s.text)
	}
	o.text = text.String()
	return o
}

var characterReference = regexp.MustCompile(`&#(?:x([[:xdigit:]]+)|([0-9]+));`)

// unusedCharacter returns a character that cannot be in a name and that source does not have, even as a
// reference. If it has all million of them, the result is one that XML refuses.
func unusedCharacter(source string) string {
	const first = 0x10000
	used := map[rune]bool{}
	for _, r := range source {
		if r >= first {
			used[r] = true
		}
	}
	for _, match := range characterReference.FindAllStringSubmatch(source, -1) {
		hexadecimal, _ := strconv.ParseInt(match[1], 16, 32)
		decimal, _ := strconv.ParseInt(match[2], 10, 32)
		used[rune(hexadecimal+decimal)] = true
	}
	for r := unicode.MaxRune; r >= first; r-- {
		if !used[r] {
			return string(r)
		}
	}
	return "\uFFFF"
}

// compileError puts a mistake in the outline in terms of the source.
func (o xmlOutline) compileError(syntax *xmltree.Error, c *Context) *CompileError {
	err := &CompileError{Message: "invalid XML: " + syntax.Message}
	if syntax.Prefix != "" {
		err.Unknown, err.UnknownKind, err.Choices = syntax.Prefix, UnknownPrefix, slices.Sorted(maps.Keys(c.Namespaces))
	}
	offset := syntax.Offset
	if strings.Contains(syntax.Message, o.mark) { // the parser has read a name with a hole in it
		err.Message, offset = misplacedHole, max(0, strings.LastIndex(o.text[:offset], o.mark))
	}
	i, _ := slices.BinarySearch(o.starts, offset+1)
	if i == 0 {
		return err
	}
	switch s, within := o.segments[i-1], offset-o.starts[i-1]; {
	case !s.hole:
		err.Offset = s.offset + within + strings.Count(s.text[:within], "${") // each was written $${
	case offset == len(o.text):
		err.Offset = s.offset + len(s.text) + len("}")
	default:
		err.Offset = s.offset - len("${")
	}
	return err
}
