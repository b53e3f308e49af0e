package expr

import (
	"maps"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Outgoing returns v as a message of type t: each part as a copy would make it. A message of one part may
// be given as that part alone. If t is nil, it returns v.
func (t *Type) Outgoing(v Value) (Value, error) {
	if t == nil {
		return v, nil
	}
	parts, err := t.partsOf(v)
	if err == nil {
		parts, err = t.eachPart(parts, (*Type).adopt)
	}
	if err != nil {
		return nil, asFault(err)
	}
	for _, part := range t.Parts {
		if _, ok := parts[part.Name]; !ok {
			return nil, Faultf(UninitializedVariable, "the part %s of %s has no value", part.Name, t)
		}
	}
	return parts, nil
}

// ReplyTo is the key under which a message may have, beside its parts, the endpoint at which its sender is called back.
const ReplyTo = "$replyTo"

// Incoming returns v as a message of type t, and its ReplyTo if it has one. What does not fit is invalidMessage.
// If t is nil, it returns v.
func (t *Type) Incoming(v Value) (message, replyTo Value, err error) {
	if t == nil {
		return v, nil, nil
	}
	parts, err := t.partsOf(v)
	if reference, ok := parts[ReplyTo]; ok {
		parts = maps.Clone(parts)
		delete(parts, ReplyTo)
		replyTo, err = asReference(reference)
	}
	if err == nil {
		parts, err = t.eachPart(parts, (*Type).accept)
	}
	if err != nil {
		return nil, nil, Faultf(InvalidMessage, "%v", err)
	}
	for _, part := range t.Parts {
		if _, ok := parts[part.Name]; !ok && !part.Optional {
			return nil, nil, Faultf(InvalidMessage, "the part %s of %s is missing", part.Name, t)
		}
	}
	return parts, replyTo, nil
}

// Into returns what a variable of type t holds once it is given v, which has the type from. Either may be nil.
// A message of one part is unwrapped for a variable that is no message.
func (t *Type) Into(v Value, from *Type) (Value, error) {
	switch {
	case t == nil || t.IsMessage() && from.IsMessage() && t.Name == from.Name:
		return v, nil
	case t.IsMessage():
		message, _, err := t.Incoming(v)
		return message, err
	case from.IsMessage() && len(from.Parts) == 1:
		v, from = v.(map[string]any)[from.Parts[0].Name], nil
	}
	v, err := t.put(nil, source{value: v, declared: from, keepName: t.Admits(v)})
	return v, asFault(err)
}

func (t *Type) partsOf(v Value) (map[string]any, error) {
	switch parts, isMap := v.(map[string]any); {
	case isMap || v == nil:
		return parts, nil
	case len(t.Parts) == 1:
		return map[string]any{t.Parts[0].Name: v}, nil
	}
	return nil, mismatchf("%s has %d parts, so it must be a map of them, not %s", t, len(t.Parts), TypeName(v))
}

// eachPart conforms the entries of a map, each of which must be a part.
func (t *Type) eachPart(parts map[string]any, conform func(*Type, Value) (Value, error)) (map[string]any, error) {
	conformed := make(map[string]any, len(parts))
	for _, name := range orderedKeys(parts) {
		part := t.part(name)
		if part == nil {
			return nil, mismatchf("%s has no part %q (it has %s)", t, abridged(name, 40), listed(t.PartNames()))
		}
		v, err := conform(part, parts[name])
		if err != nil {
			fault := AsFault(asFault(err), "")
			return nil, &failure{fault.Name, "the part " + name + ": " + fault.Message}
		}
		conformed[name] = v
	}
	return conformed, nil
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// adopt is put for a new part. An element that may stand for it keeps its name, and any text will do.
func (t *Type) adopt(v Value) (Value, error) {
	if v == "" && t.Kind == SimpleType {
		return v, nil
	}
	return t.put(nil, source{value: v, keepName: t.Admits(v)})
}

// accept is adopt for a part that comes from outside, where a wrong element is a mistake. JSON has an element
// as text, so text that is the very element stands for it.
func (t *Type) accept(v Value) (Value, error) {
	if text, ok := v.(string); ok && t.Empty != nil && strings.HasPrefix(trimXMLSpace(text), "<") {
		if element, err := xmltree.ParseText(text); err == nil && (t.Kind == ElementType || nameOf(element) == nameOf(t.Empty)) {
			v = element
		}
	}
	if element, ok := v.(*xmltree.Node); ok && t.Kind == ElementType && !t.Admits(v) {
		return nil, mismatchf("it must be %s, not %s", t, abridged(nameOf(element).String(), 200))
	}
	return t.adopt(v)
}

// Conforming returns p for a place where a variable has a message that is yet to be made one of type t. p may be nil.
func (p *Program) Conforming(variable string, t *Type) *Program {
	if p == nil {
		return nil
	}
	conforming := *p
	conforming.view = func(env Env) Env { return conformingEnv{env, variable, t} }
	return &conforming
}

type conformingEnv struct {
	Env
	variable string
	message  *Type
}

func (e conformingEnv) Variable(name string) (Value, error) {
	v, err := e.Env.Variable(name)
	if err == nil && name == e.variable {
		v, _, err = e.message.Incoming(v)
	}
	return v, err
}
