package document

import "github.com/segno/segno/dsl/wsdl"

type declaration struct{ kind, name string }

// Type is the type of a variable or a part. In a valid process exactly one of the names is given.
type Type struct{ Message, Element, Type wsdl.QName }

// TypeOf returns the type of a part, which may be nil.
func TypeOf(part *wsdl.Part) Type {
	if part == nil {
		return Type{}
	}
	return Type{Element: part.Element, Type: part.Type}
}

// Variable is a variable, declared or implicit.
type Variable struct {
	Name string
	Type
	// Declaration is a variable, a catch, a forEach, an onEvent or an onEvent's fromPart.
	Declaration *Element
	// Scope is the process, scope or catch in which it can be seen. For a forEach or onEvent it is the scope in that.
	Scope *Element
}

func (p *Process) declare() {
	for e := range p.Root.Walk() {
		switch e.Kind {
		case "partnerLink", "messageExchange", "correlationSet", "link":
			if e.Parent.Kind == e.Kind+"s" {
				e.Parent.Parent.declare(e)
			}
		}
	}
	// The types of some variables come from partner links that are declared after them.
	for e := range p.Root.Walk() {
		switch e.Kind {
		case "process", "scope":
			for _, v := range e.All("variables", "variable") {
				e.declareVariable(v, "name", Type{v.QName("messageType"), v.QName("element"), v.QName("type")})
			}
		case "catch":
			e.declareVariable(e, "faultVariable", Type{Message: e.QName("faultMessageType"), Element: e.QName("faultElement")})
		case "forEach":
			e.Child("scope").declareVariable(e, "counterName", Type{Type: wsdl.QName{URI: wsdl.SchemaNamespace, Local: "unsignedInt"}})
		case "onEvent":
			scope := e.Child("scope")
			scope.declareVariable(e, "variable", Type{Message: e.QName("messageType"), Element: e.QName("element")})
			for _, part := range e.All("fromParts", "fromPart") {
				scope.declareVariable(part, "toVariable", TypeOf(e.Received().Part(part.Attr("part"))))
			}
		}
	}
}

func (e *Element) declare(inner *Element) {
	if e.declared == nil {
		e.declared = map[declaration]*Element{}
	}
	if key := (declaration{inner.Kind, inner.Attr("name")}); key.name != "" && e.declared[key] == nil {
		e.declared[key] = inner
	}
}

func (e *Element) declareVariable(by *Element, attribute string, t Type) {
	name := by.Attr(attribute)
	if e == nil || name == "" || e.variables[name] != nil {
		return
	}
	if e.variables == nil {
		e.variables = map[string]*Variable{}
	}
	e.variables[name] = &Variable{name, t, by, e}
}

// lookUp returns the first thing that is found in the elements whose declarations e sees, from the inside out.
func lookUp[T any](e *Element, in func(*Element) *T) *T {
	for ; e != nil; e = e.Parent {
		holder := e
		switch e.Kind {
		case "sources", "targets":
			e = e.Parent // an activity's links lie outside it, so they do not see what it declares
			continue
		case "onEvent":
			if holder = e.Child("scope"); holder == nil { // 12.7.1
				continue
			}
		}
		if found := in(holder); found != nil {
			return found
		}
	}
	return nil
}

// Variable returns the variable that a name means at this element, or nil.
func (e *Element) Variable(name string) *Variable {
	return lookUp(e, func(holder *Element) *Variable { return holder.variables[name] })
}

// Declared returns the partnerLink, messageExchange, correlationSet or link that a name means at this element, or nil.
func (e *Element) Declared(kind, name string) *Element {
	return lookUp(e, func(holder *Element) *Element { return holder.declared[declaration{kind, name}] })
}

// PartnerLink returns the declaration that the attribute partnerLink names, or nil.
func (e *Element) PartnerLink() *Element { return e.Declared("partnerLink", e.Attr("partnerLink")) }

// MessageExchange returns the declaration that the attribute messageExchange names, or nil.
func (e *Element) MessageExchange() *Element {
	return e.Declared("messageExchange", e.Attr("messageExchange"))
}

// CorrelationSet returns the declaration that a correlation names, or nil.
func (e *Element) CorrelationSet() *Element { return e.Declared("correlationSet", e.Attr("set")) }

// Link returns the declaration that a source or target names, or nil.
func (e *Element) Link() *Element { return e.Declared("link", e.Attr("linkName")) }
