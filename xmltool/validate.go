package xmltool

import (
	"context"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
)

// Violations are the first few ways in which a document does not fit a schema, each with its path.
type Violations []string

func (v Violations) Error() string { return strings.Join(v, "; ") }

const (
	violationsShown = 3
	// maxLines is below 65,535, past which libxml2 does not know an element's line.
	maxLines = 60_000

	// The exit statuses of xmllint.
	invalidDocument = 3
	invalidSchema   = 5
)

// validators bounds the programs that a crowd of senders can start.
var validators = make(chan struct{}, 2*runtime.GOMAXPROCS(0))

func lint(schema *xmlfile.Set, document string) job {
	args := []string{"--nonet", "--nocatalogs", "--noout", "--huge", "--schema", place(schema, schema.Main), "-"}
	return job{program: xmllint, files: schema, args: args, input: document, limit: complaintBytes}
}

// CheckSchema returns an error if the schema is broken, or xmllint is missing.
func (p Programs) CheckSchema(schema *xmlfile.Set) error {
	j := lint(schema, "<a/>")
	o, err := p.run(context.Background(), j)
	if err == nil && o.status != 0 && o.status != invalidDocument {
		return o.failure(j)
	}
	return err
}

// Validate implements Tools. xmllint tells only the line of a violation, so it gets the document with a line for
// each element. If those are too many, a first run finds the stretches of elements that have violations.
func (p Programs) Validate(ctx context.Context, schema *xmlfile.Set, document *xmltree.Node) error {
	select {
	case validators <- struct{}{}:
		defer func() { <-validators }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var elements []int
	for at := range document.Len() {
		if document.Kind(at) == xmltree.Element {
			elements = append(elements, at)
		}
	}
	text, stretch := document.String(), len(elements)/maxLines+1
	found, err := p.complaints(ctx, schema, text, func(element int) bool { return element%stretch == 0 })
	if coarse := found; len(coarse) > 0 && stretch > 1 {
		found, err = p.complaints(ctx, schema, text, func(element int) bool {
			return slices.ContainsFunc(coarse, func(c complaint) bool { return c.element/stretch == element/stretch })
		})
	}
	if len(found) == 0 {
		return err
	}
	var violations Violations
	for _, c := range found[:min(len(found), violationsShown)] {
		violations = append(violations, c.describe(document, elements[c.element]))
	}
	if len(found) > violationsShown {
		violations = append(violations, "and more")
	}
	return violations
}

// complaint is about the element that is at or after this one in document order, on the same line.
type complaint struct {
	element int
	text    string
}

var (
	complaintStart = regexp.MustCompile(`(?m)^-:(\d+): (?:element \S+ )?(?:Schemas validity|parser) error : `)
	subject        = regexp.MustCompile(`^Element '[^']*'(?:, attribute '(?:\{([^']*)\})?([^']*)')?: `)
)

// complaints runs xmllint with a new line for each of the chosen elements, and returns one more than are shown at most.
func (p Programs) complaints(ctx context.Context, schema *xmlfile.Set, text string, chosen func(element int) bool) ([]complaint, error) {
	input, firstOnLine := breakLines(text, chosen)
	j := lint(schema, input)
	o, err := p.run(ctx, j)
	if err != nil || o.status == 0 {
		return nil, err
	}
	said := strings.TrimSuffix(o.complaints, "- fails to validate\n")
	// Such errors are about the program's own means, such as memory.
	if o.status == invalidSchema || strings.HasSuffix(said, "internal error\n") {
		return nil, o.failure(j)
	}
	var found []complaint
	starts := complaintStart.FindAllStringSubmatchIndex(said, violationsShown+1)
	for i, start := range starts {
		end := len(said)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		line, _ := strconv.Atoi(said[start[2]:start[3]])
		found = append(found, complaint{firstOnLine[min(max(line, 1), len(firstOnLine))-1], said[start[1]:end]})
	}
	if found == nil {
		return nil, o.failure(j)
	}
	return found, nil
}

// breakLines returns the same XML with no line ends but those after the names of the chosen elements.
func breakLines(text string, chosen func(element int) bool) (_ string, firstOnLine []int) {
	var out strings.Builder
	firstOnLine = []int{0}
	for element := 0; ; {
		i := strings.IndexByte(text, '<')
		if i < 0 {
			return out.String() + text, firstOnLine
		}
		out.WriteString(strings.ReplaceAll(text[:i], "\n", "&#10;"))
		switch text = text[i:]; text[1] {
		case '!':
			_, text, _ = strings.Cut(text[len("<!--"):], "-->")
		case '?':
			_, text, _ = strings.Cut(text, "?>")
		case '/':
			out.WriteByte('<')
			text = text[1:]
		default:
			i = strings.IndexAny(text, " />")
			out.WriteString(text[:i])
			if text = text[i:]; chosen(element) {
				out.WriteByte('\n')
				firstOnLine = append(firstOnLine, element)
			}
			element++
		}
	}
}

func (c complaint) describe(document *xmltree.Node, at int) string {
	path, text := pathTo(document, at), c.text
	if match := subject.FindStringSubmatch(text); match != nil {
		text = text[len(match[0]):]
		for i, end := at+1, document.Content(at); i < end; i++ {
			if name := document.Name(i); name.URI == match[1] && name.Local == match[2] {
				path += "/@" + name.String()
			}
		}
	}
	return oneLine(path, 500) + ": " + strings.TrimSuffix(oneLine(text, 500), ".")
}

// pathTo writes an element's place as XPath, with a position wherever its siblings have the same name.
func pathTo(document *xmltree.Node, at int) string {
	name, parent := document.Name(at), document.Parent(at)
	if parent < 0 {
		return "/" + name.String()
	}
	position, namesakes := 0, 0
	for sibling := document.Content(parent); sibling < document.End(parent); sibling = document.End(sibling) {
		if other := document.Name(sibling); document.Kind(sibling) == xmltree.Element && other.URI == name.URI && other.Local == name.Local {
			if namesakes++; sibling == at {
				position = namesakes
			}
		}
	}
	path := pathTo(document, parent) + "/" + name.String()
	if namesakes > 1 {
		path += "[" + strconv.Itoa(position) + "]"
	}
	return path
}
