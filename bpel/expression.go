package bpel

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xpath"
	"github.com/segno/segno/xmltool"
)

const opaqueCall = "opaque()"

// throwCall is an expression that raises a fault when it is reached.
func throwCall(fault, message string) string {
	return fmt.Sprintf("throw('%s', %s)", fault, xpathText(strings.Join(strings.Fields(message), " ")))
}

func isThrow(xpath string) bool { return strings.HasPrefix(xpath, "throw(") }

// xpathText quotes a message. XPath has no escapes, so the message's own quotes may change.
func xpathText(text string) string { return "'" + strings.ReplaceAll(text, "'", `"`) + "'" }

// fails warns of something that cannot but fault, and returns the expression that does so in its place.
func (t *translator) fails(pos source.Pos, fault, format string, args ...any) string {
	message := fmt.Sprintf(format, args...)
	t.warn(pos, "%s; this raises %s", message, fault)
	return throwCall(fault, message)
}

// foreseen returns the throw for an element that the analysis has warned of, or "".
func (t *translator) foreseen(e *document.Element) string {
	f, ok := t.doomed[e]
	if !ok {
		return ""
	}
	message := strings.TrimSuffix(f.Message, "; this raises "+f.Fault)
	if text := e.Expression(); text != "" && !strings.Contains(message, text) {
		message += ": " + text
	}
	return throwCall(f.Fault, message)
}

func (t *translator) condition(e *document.Element) *layout.Node { return layout.Text(t.expression(e)) }

// expression translates the XPath in an element.
func (t *translator) expression(e *document.Element) string {
	text := t.query(e, "")
	awaited := t.awaitedBy(e, text)
	if awaited.Is("fromPart") {
		t.warn(e.Pos, "this timer is set before the <fromPart> at line %d is copied; receive the message into a variable, and read its part", awaited.Pos.Line)
	}
	if isThrow(text) || !strings.Contains(text, "xslt(") {
		return text
	}
	// Segno runs no stylesheet in these places, so a variable brings the result. No other branch can run
	// between its assign and its use, so it may be the process's.
	switch handlers := e.Parent.Parent; {
	case awaited != nil:
		return text // the timer is set after the start activity, where nothing can come before it
	case handlers.Is("eventHandlers"):
		name := t.newVariable("transformed")
		t.timersOf.variables.Set(name, hole("string("+text+")"))
		return "$" + name
	case e.Is("transitionCondition"):
		text = "boolean(" + text + ")"
	case e.Is("for", "until", "startCounterValue", "finalCounterValue", "branches"):
		text = "string(" + text + ")"
	default:
		return text
	}
	name := t.newVariable("transformed")
	t.scratch = append(t.scratch, name)
	t.early.Set("$"+name, hole(text))
	return "$" + name
}

// awaitedBy returns the element of a start activity that gives a variable to the timer of an event handler around
// it, or nil. text is the translation of the expression in e.
func (t *translator) awaitedBy(e *document.Element, text string) *document.Element {
	handlers := e.Enclosing("onAlarm").Enclosing("eventHandlers")
	if handlers == nil || handlers != e.Parent.Parent {
		return nil
	}
	outline, _ := xpath.Inspect(text)
	for _, start := range t.starts {
		givers := slices.Concat([]*document.Element{start}, start.All("onMessage"), start.All("fromParts", "fromPart"), start.All("onMessage", "fromParts", "fromPart"))
		for _, giver := range givers {
			name := cmp.Or(giver.Attr("variable"), giver.Attr("toVariable"))
			reads := func(v xpath.Mention) bool { return strings.HasPrefix(v.Name+".", t.variableName(name)+".") }
			if handlers.Parent.Contains(start) && giver.Variable(name) == e.Variable(name) && slices.ContainsFunc(outline.Variables, reads) {
				return giver
			}
		}
	}
	return nil
}

// takeEarly returns the assign, if one is needed, for what expression has put into variables since the last call.
func (t *translator) takeEarly() []*layout.Node {
	early := t.early
	t.early = layout.Map()
	return assigning(early.IfAny())
}

// query translates the XPath in an element, whose context node is base.
func (t *translator) query(e *document.Element, base string) string {
	if e == nil || e.Yes("opaque") {
		return opaqueCall
	}
	if throw := t.foreseen(e); throw != "" {
		return throw
	}
	return (&rewriting{translator: t, at: e, namespaces: e.Namespaces(), base: base}).run(e.Expression())
}

// property writes out the alias that finds a property in a value of a type.
func (t *translator) property(at *document.Element, property wsdl.QName, base string, of document.Type) string {
	alias := t.Alias(property, of)
	switch {
	case alias == nil && t.Abstract:
		return opaqueCall
	case alias == nil:
		return t.fails(at.Pos, expr.SubLanguageExecutionFault, "no alias finds the property %s in %s", property.Local, base)
	case !of.Message.IsZero():
		base += "." + alias.Part
	}
	if alias.Query == nil {
		return base
	}
	return (&rewriting{translator: t, at: at, namespaces: alias.Query.Namespaces, base: base, inAlias: true}).run(alias.Query.Text)
}

func (t *translator) variableProperty(at *document.Element, variable string, property wsdl.QName) string {
	var of document.Type
	if v := at.Variable(variable); v != nil {
		of = v.Type
	}
	return t.property(at, property, "$"+t.variableName(variable), of)
}

// stylesheet returns the path of a stylesheet in quotes, or else the throw that stands for its use. The analysis
// has found the file, but has not had it compiled.
func (t *translator) stylesheet(pos source.Pos, location string) (quoted, throw string) {
	file, _ := wsdl.Locate(".", location)
	file = path.Join(t.way, file)
	err, checked := t.sheets[file]
	if !checked {
		var sheet *xmlfile.Sheet
		if sheet, err = xmlfile.ReadSheet(file, t.options.ReadFile); err == nil {
			err = t.options.XML.CheckSheet(sheet)
		} else {
			err = nil // the way to it is at fault, which the check of the YAML reports, as it does a missing program
		}
		t.sheets[file] = err
	}
	switch {
	case err != nil && !errors.Is(err, xmltool.ErrCannotRun):
		return "", t.fails(pos, expr.SubLanguageExecutionFault, "the stylesheet %q cannot be used: %v", location, err)
	case strings.Contains(file, "'"):
		return `"` + file + `"`, ""
	}
	return "'" + file + "'", ""
}
