package expr

import "strings"

// A segment is a run of literal text, with $${ unescaped, or the expression in a ${} hole.
type segment struct {
	text   string
	hole   bool
	offset int // in bytes, into the source
}

// splitHoles splits text whose holes are in l. The error is CompileErrors.
func (l Language) splitHoles(text string) ([]segment, error) {
	var segments []segment
	var literal strings.Builder
	start := 0
	flush := func() {
		if literal.Len() > 0 {
			segments = append(segments, segment{text: literal.String(), offset: start})
			literal.Reset()
		}
	}
	for at := 0; ; {
		before, _, found := strings.Cut(text[at:], "${")
		at += len(before) + len("${")
		if !found {
			literal.WriteString(before)
			flush()
			return segments, nil
		}
		if strings.HasSuffix(before, "$") {
			literal.WriteString(before + "{")
			continue
		}
		literal.WriteString(before)
		flush()
		length, problem := l.holeLength(text[at:])
		if problem != "" {
			return nil, CompileErrors{{Offset: at - len("${"), Message: problem}}
		}
		segments = append(segments, segment{text: text[at : at+length], hole: true, offset: at})
		at += length + len("}")
		start = at
	}
}

// holeLength finds the brace that ends the expression at the start of text, or says why none does.
func (l Language) holeLength(text string) (length int, problem string) {
	depth := 0
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			} else if c == '\\' && quote != '`' && l == LanguageExpr {
				i++
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			if depth == 0 {
				return i, ""
			}
			depth--
		}
	}
	if quote != 0 {
		return 0, "this ${ is never closed, because a " + string(quote) + " quote in it is not"
	}
	return 0, "this ${ is never closed: add a }, or write $${ for the characters themselves"
}
