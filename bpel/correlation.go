package bpel

import (
	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl/wsdl"
)

// The modes of a correlation.
const (
	initiate = "initiate"
	match    = "match"
	join     = "join"
)

func modeOf(correlation *document.Element) string {
	switch correlation.Attr("initiate") {
	case "yes":
		return initiate
	case "join":
		return join
	}
	return match
}

// modeOfResponse is match if the request has used the set already.
func modeOfResponse(correlation *document.Element) string {
	if correlation.Attr("pattern") == "request-response" {
		return match
	}
	return modeOf(correlation)
}

// correlate translates the correlations of one kind of message, and gives their sets its key. usual is the mode that needs no saying.
func (t *translator) correlate(correlations []*document.Element, kind string, message *wsdl.Message, usual string, mode func(*document.Element) string) *layout.Node {
	modes, allUsual := layout.Map().Inline(), true
	for _, c := range correlations {
		set := c.CorrelationSet()
		if set == nil || message == nil || modes.Get(t.setName(set)) != nil || !t.addKey(c, kind, message) {
			continue
		}
		modes.Set(t.setName(set), layout.Text(mode(c)))
		allUsual = allUsual && mode(c) == usual
	}
	if allUsual {
		return oneOrList(modes.Keys())
	}
	return modes
}

// addKey reports false if the set has another key for that kind, as it may for two faults of one operation.
func (t *translator) addKey(correlation *document.Element, kind string, message *wsdl.Message) bool {
	set := correlation.CorrelationSet()
	var parts []*layout.Node
	for _, name := range set.Properties() {
		path := t.property(correlation, name, "$message", document.Type{Message: message.Name})
		if property := t.Definitions.Property(name); property != nil && !isThrow(path) {
			path = byValue(path, t.builtIn(document.Type{Type: property.Type, Element: property.Element}))
		}
		parts = append(parts, layout.Text(path))
	}
	key := layout.List(parts...)
	switch len(parts) {
	case 0:
		key = layout.Text(opaqueCall)
	case 1:
		key = parts[0]
	}
	if key.Origin = set; t.keys[set] == nil {
		t.keys[set] = layout.Map()
	}
	if other := t.keys[set].Get(kind); other == nil {
		t.keys[set].Set(kind, key)
	} else if other.String() != key.String() {
		t.warn(correlation.Pos, "this correlation is left out: the set %s has one key for all faults of an operation, and another fault has it elsewhere", set.Attr("name"))
		return false
	}
	return true
}

// byValue makes equal values of a built-in type give equal text, which is how keys are compared.
func byValue(path, builtIn string) string {
	switch builtIn {
	case "", "anyType", "anySimpleType", "string", "normalizedString":
		return path
	case "boolean":
		return "normalize-space(" + path + ") = 'true' or normalize-space(" + path + ") = '1'"
	case "dateTime":
		return "time(" + path + ")"
	case "decimal", "float", "double", "integer", "long", "int", "short", "byte", "nonNegativeInteger", "positiveInteger",
		"nonPositiveInteger", "negativeInteger", "unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte":
		return "decimal(" + path + ")"
	}
	return "normalize-space(" + path + ")"
}

// correlationSets translates the sets of a scope whose activities have been translated.
func (t *translator) correlationSets(scope *document.Element) *layout.Node {
	n := layout.Map()
	for _, set := range scope.All("correlationSets", "correlationSet") {
		if t.keys[set] == nil {
			t.warn(set.Pos, "nothing uses the correlation set %s, so it is left out", set.Attr("name"))
			continue
		}
		n.Set(t.setName(set), t.keys[set].Note(t.within(set)...))
	}
	return n.IfAny()
}
