package envelope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// rpcResult only points at the part that is an operation's result, in SOAP 1.2.
var rpcResult = Name{"http://www.w3.org/2003/05/soap-rpc", "result"}

// Message returns the parts that an envelope has. Each part of the body must be there; one in a header need not.
func (e *Envelope) Message(l Layout) (map[string]any, *Fault) {
	entries := e.entries
	if l.isRPC() {
		// Choose has looked at the name of a request's wrapper, and that of a response's means nothing.
		if len(entries) != 1 {
			return nil, Faultf(Sender, "the body must have the one element %s, and has %d", l.Wrapper, len(entries))
		}
		entries = slices.DeleteFunc(children(e.root, entries[0]), func(at int) bool { return nameAt(e.root, at) == rpcResult })
	}
	positions, fault := e.locate(l.Body, entries, l.isRPC())
	if fault != nil {
		return nil, fault
	}
	parts := slices.Clone(l.Body)
	for _, p := range l.Headers {
		if i := slices.IndexFunc(e.headers, func(at int) bool { return p.is(nameAt(e.root, at)) }); i >= 0 {
			parts, positions = append(parts, p), append(positions, e.headers[i])
		}
	}
	message := make(map[string]any, len(parts))
	for i, p := range parts {
		if message[p.Name], fault = p.read(e.root, positions[i]); fault != nil {
			return nil, fault
		}
	}
	return message, nil
}

// locate returns the position of each part among some elements, which must hold nothing else.
func (e *Envelope) locate(parts []Part, among []int, rpc bool) (positions []int, fault *Fault) {
	among = slices.Clone(among)
	for _, p := range parts {
		i := slices.IndexFunc(among, func(at int) bool {
			return p.is(nameAt(e.root, at)) || rpc && e.root.Name(at).Local == p.Name
		})
		switch {
		case i < 0 && len(among) == 0:
			return nil, Faultf(Sender, "the body lacks the element %s, for the part %s", p.element(), p.Name)
		case i < 0:
			return nil, Faultf(Sender, "the body lacks the element %s, for the part %s; it has %.200s", p.element(), p.Name, nameAt(e.root, among[0]))
		}
		at := among[i]
		if among = slices.Delete(among, i, i+1); rpc && p.Elements != nil {
			// The element of an rpc part comes inside an accessor, or from some toolkits without one.
			if inner := children(e.root, at); len(inner) == 1 && e.root.Name(at).Local == p.Name && p.is(nameAt(e.root, inner[0])) {
				at = inner[0]
			} else if !p.is(nameAt(e.root, at)) {
				return nil, Faultf(Sender, "the part %s must hold the one element %s", p.Name, p.element())
			}
		}
		positions = append(positions, at)
	}
	if len(among) > 0 {
		return nil, Faultf(Sender, "the body has the element %.200s, for which the message has no part", nameAt(e.root, among[0]))
	}
	return positions, nil
}

func (p Part) read(n *xmltree.Node, at int) (expr.Value, *Fault) {
	if p.Simple {
		if n.HasElements(at) {
			return nil, Faultf(Sender, "the part %s is of a simple type, and cannot hold elements", p.Name)
		}
		return n.TextAt(at), nil
	}
	if n = extract(n, at); p.Elements != nil {
		return n, nil
	}
	accessor, err := p.accessor(n)
	if err != nil {
		return nil, Faultf(Sender, "%v", err)
	}
	return accessor, nil
}

// accessor returns the element for a part with a type: in no namespace, and named like the part.
func (p Part) accessor(value expr.Value) (*xmltree.Node, error) {
	empty, err := emptyElement("part", p.Name)
	if err != nil {
		return nil, err
	}
	switch value := value.(type) {
	case nil, []any, map[string]any:
		return nil, fmt.Errorf("the part %s must be XML, text, a number or a boolean, not %s", p.Name, expr.TypeName(value))
	case *xmltree.Node:
		if nameAt(value, 0) == p.element() {
			return value, nil
		}
		return empty.WithElement(0, value)
	}
	element, err := empty.With(map[int][]xmltree.Piece{0: {{Text: expr.Text(value)}}})
	if err != nil {
		return nil, fmt.Errorf("the part %s: %w", p.Name, err)
	}
	return element, nil
}

func emptyElement(of, name string) (*xmltree.Node, error) {
	empty, err := xmltree.ParseText("<" + name + "/>")
	if err != nil || empty.Name(0).Local != name {
		return nil, fmt.Errorf("the %s %q has a name that no element can have", of, name)
	}
	return empty, nil
}

// elementsOf returns the element of each part.
func elementsOf(parts []Part, message map[string]any) ([]*xmltree.Node, error) {
	var elements []*xmltree.Node
	for _, p := range parts {
		value, given := message[p.Name]
		element, _ := value.(*xmltree.Node)
		switch {
		case !given:
			return nil, fmt.Errorf("it lacks the part %s", p.Name)
		case p.Elements == nil:
			var err error
			if element, err = p.accessor(value); err != nil {
				return nil, err
			}
		case element == nil:
			return nil, fmt.Errorf("the part %s must be the element %s, not %s", p.Name, p.element(), expr.TypeName(value))
		}
		elements = append(elements, element)
	}
	return elements, nil
}

// partsOf takes a map of parts, null for a message that has none, or the element of a message that is only that.
func (l Layout) partsOf(message expr.Value) (map[string]any, error) {
	switch message := message.(type) {
	case nil:
		return map[string]any{}, nil
	case map[string]any:
		return message, nil
	case *xmltree.Node:
		if len(l.Body) == 1 && l.Body[0].Elements != nil {
			return map[string]any{l.Body[0].Name: message}, nil
		}
	}
	return nil, fmt.Errorf("it must be a map from a part's name to its value, not %s", expr.TypeName(message))
}

// Write returns the envelope of a request or a response.
func Write(v Version, a Addressing, l Layout, message expr.Value) ([]byte, error) {
	parts, err := l.partsOf(message)
	if err != nil {
		return nil, err
	}
	given := slices.DeleteFunc(slices.Clone(l.Headers), func(p Part) bool { return parts[p.Name] == nil })
	headers, err := elementsOf(given, parts)
	if err != nil {
		return nil, err
	}
	entries, err := elementsOf(l.Body, parts)
	if err != nil {
		return nil, err
	}
	body := texts(entries)
	if l.isRPC() {
		if _, err := emptyElement("operation", l.Wrapper.Local); err != nil {
			return nil, err
		}
		for i, p := range l.Body {
			if _, err := emptyElement("part", p.Name); err != nil {
				return nil, err
			}
			if p.Elements != nil {
				body[i] = tag(p.Name, "", body[i])
			}
		}
		name, declaration := l.Wrapper.written("rpc")
		body = []string{tag(name, declaration, body...)}
	}
	return write(v, a, texts(headers), body), nil
}

// WriteContent returns the envelope of a message that no WSDL describes. With nil, its body is empty.
func WriteContent(v Version, a Addressing, content *xmltree.Node) []byte {
	if content == nil {
		return write(v, a, nil, nil)
	}
	return write(v, a, nil, []string{content.String()})
}

// write declares no default namespace, so each element means inside the envelope what it does alone.
func write(v Version, a Addressing, headers, body []string) []byte {
	var header string
	if a.Namespace != "" {
		header = tag("soap:Header", ` xmlns:wsa="`+a.Namespace+`"`, a.headers(), strings.Join(headers, ""))
	} else if len(headers) > 0 {
		header = tag("soap:Header", "", headers...)
	}
	const declaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	return []byte(declaration + tag("soap:Envelope", ` xmlns:soap="`+v.namespace()+`"`, header, tag("soap:Body", "", body...)))
}

func texts(elements []*xmltree.Node) []string {
	written := make([]string, len(elements))
	for i, element := range elements {
		written[i] = element.String()
	}
	return written
}
