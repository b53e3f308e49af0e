package bpel

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// A rewriting turns one piece of XPath into what means the same in the YAML.
type rewriting struct {
	*translator
	at         *document.Element
	namespaces []xmltree.Namespace
	// base is the context node, if there is one.
	base    string
	inAlias bool
	text    string
	edits   []edit
}

type edit struct {
	xpath.Span
	text string
}

var literalOrSpace = regexp.MustCompile(`'[^']*'|"[^"]*"|[ \t\r\n]+`)

func (r *rewriting) run(text string) string {
	r.text = literalOrSpace.ReplaceAllStringFunc(strings.TrimSpace(text), func(match string) string {
		return cmp.Or(strings.TrimSpace(match), " ")
	})
	outline, err := xpath.Inspect(r.text)
	if mistakes, ok := errors.AsType[xpath.Errors](err); ok {
		return r.invalid(mistakes[0].Message)
	}
	for _, name := range outline.Names {
		uri, prefix, local := r.expand(name.Name)
		if uri == "" {
			return r.invalid("the prefix " + prefix + " is not declared")
		}
		r.replace(name.Span, r.prefixes.of(uri, prefix)+":"+local)
	}
	for _, variable := range outline.Variables {
		if r.at.Is("joinCondition") {
			break
		}
		name, part, _ := strings.Cut(variable.Name, ".")
		r.replace(variable.Span, strings.TrimSuffix("$"+r.variableName(name)+"."+part, "."))
	}
	for _, start := range outline.Paths {
		r.anchor(start)
	}
	for _, call := range outline.Calls {
		if slices.ContainsFunc(outline.ContextCalls, func(m xpath.Mention) bool { return m.Start == call.Start }) {
			r.contextCall(call)
		} else if strings.Contains(call.Name, ":") {
			r.extensionCall(call)
		}
	}
	return r.edited()
}

func (r *rewriting) invalid(why string) string {
	return r.fails(r.at.Pos, expr.SubLanguageExecutionFault, "invalid XPath (%s): %s", why, r.text)
}

func (r *rewriting) expand(name string) (uri, prefix, local string) {
	prefix, local, _ = strings.Cut(name, ":")
	if prefix == "xml" {
		return xmltree.XMLNamespace, prefix, local
	}
	for _, ns := range r.namespaces {
		if ns.Prefix == prefix {
			uri = ns.URI
		}
	}
	return uri, prefix, local
}

func (r *rewriting) replace(span xpath.Span, text string) {
	r.edits = append(r.edits, edit{span, text})
}

func (r *rewriting) insert(at int, text string) { r.replace(xpath.Span{Start: at, End: at}, text) }

// edited applies the edits, but for those inside what another replaces.
func (r *rewriting) edited() string {
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var text strings.Builder
	done := 0
	for _, e := range r.edits {
		if e.Start >= done {
			text.WriteString(r.text[done:e.Start] + e.text)
			done = e.End
		}
	}
	return text.String() + r.text[done:]
}

var (
	// The group of nameStep matches if the name is an axis or a node type.
	nameStep  = regexp.MustCompile(`^/ ?(?:\*|[\pL_][\pL\pN\pM_.-]*)( ?(?:::|\())?`)
	otherStep = regexp.MustCompile(`^/ ?[/.@]`)
)

// anchor makes a location path start from the context node, which is the one child of its document.
func (r *rewriting) anchor(start xpath.PathStart) {
	rest, first := r.text[start.Offset:], xpath.Span{Start: start.Offset, End: start.Offset + 1}
	switch step := nameStep.FindStringSubmatch(rest); {
	case strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".."):
		r.replace(first, r.base)
	case !start.Absolute:
		r.insert(start.Offset, r.base+"/")
	case step != nil && step[1] == "":
		r.replace(first, r.base+"/self::")
	case step != nil || otherStep.MatchString(rest):
		r.insert(start.Offset, r.base+"/..")
	default:
		r.replace(first, r.base+"/..")
	}
}

func (r *rewriting) contextCall(call xpath.Application) {
	switch call.Name {
	case "position", "last":
		r.replace(call.Span, "1")
	case "lang":
		r.insert(call.Start, "boolean("+r.base+"[")
		r.insert(call.End, "])")
	case "id":
		r.replace(call.Span, r.fails(r.at.Pos, expr.SubLanguageExecutionFault, "id() cannot start a query: %s", r.text[call.Start:call.End]))
	default:
		r.insert(call.End-1, r.base)
	}
}

func (r *rewriting) extensionCall(call xpath.Application) {
	uri, _, local := r.expand(call.Name)
	args := call.Arguments
	standard := document.IsBPEL(uri) && !r.inAlias && len(args) >= 2 && args[0].Literal != nil
	switch {
	case standard && local == "getVariableProperty" && args[1].Literal != nil:
		r.replace(call.Span, r.propertyCall(call))
	case standard && local == "doXslTransform":
		sheet, throw := r.stylesheet(r.at.Pos, *args[0].Literal)
		if throw != "" {
			r.replace(call.Span, throw)
			return
		}
		r.replace(xpath.Span{Start: call.Start, End: args[1].Start}, "xslt(")
		r.insert(args[1].End, ", "+sheet)
		for i := 2; i < len(args); i += 2 {
			if name := args[i].Literal; name != nil && strings.Contains(*name, ":") {
				r.replace(args[i].Span, xpathText(r.at.Expand(*name).String()))
			}
		}
	default:
		r.replace(call.Span, r.fails(r.at.Pos, expr.SubLanguageExecutionFault, "the function %s is not supported: %s", call.Name, r.text[call.Start:call.End]))
	}
}

var variableOrPart = regexp.MustCompile(`^\$[\pL\pN\pM_.-]+$`)

// propertyCall writes out getVariableProperty, which is selectionFailure unless its alias selects one node.
func (r *rewriting) propertyCall(call xpath.Application) string {
	path := r.variableProperty(r.at, *call.Arguments[0].Literal, r.at.Expand(*call.Arguments[1].Literal))
	if variableOrPart.MatchString(path) || isThrow(path) || path == opaqueCall {
		return path
	}
	return "single(" + path + ")"
}
