package wsdl

import "github.com/segno/segno/expr/xmltree"

// PartnerLinkType is WS-BPEL's.
type PartnerLinkType struct {
	Definition
	Roles []*Role
}

// Role is a role of a partner link type.
type Role struct {
	Origin
	Name     string
	PortType QName
}

// Role returns the role with a name, or nil. The partner link type may be nil.
func (t *PartnerLinkType) Role(name string) *Role {
	if t == nil {
		return nil
	}
	for _, r := range t.Roles {
		if r.Name == name {
			return r
		}
	}
	return nil
}

// Property is WS-BPEL's. It should have a Type or an Element.
type Property struct {
	Definition
	Type, Element QName
}

// Alias is a property alias. It should have a MessageType and a Part, or a Type, or an Element.
type Alias struct {
	Origin
	Property, MessageType, Type, Element QName
	Part                                 string
	// Query is nil if it has none.
	Query *Query
}

// Query is the query of a property alias.
type Query struct {
	Origin
	Language, Text string
	Namespaces     []xmltree.Namespace
}

func (l *loader) extensions(root Origin) {
	for _, o := range root.all(linkNamespace, "partnerLinkType") {
		t := &PartnerLinkType{Definition: global(o)}
		for _, role := range o.all(linkNamespace, "role") {
			t.Roles = append(t.Roles, &Role{role, role.get("name"), l.name(role, "portType")})
		}
		define(l, "partnerLinkType", t.Definition, &l.PartnerLinkTypes, t)
	}
	for _, o := range root.all(propertyNamespace, "property") {
		p := &Property{global(o), l.name(o, "type"), l.name(o, "element")}
		define(l, "property", p.Definition, &l.Properties, p)
	}
	for _, o := range root.all(propertyNamespace, "propertyAlias") {
		a := &Alias{
			Origin: o, Property: l.name(o, "propertyName"), Part: o.get("part"),
			MessageType: l.name(o, "messageType"), Type: l.name(o, "type"), Element: l.name(o, "element"),
		}
		if q, ok := o.first(propertyNamespace, "query"); ok {
			a.Query = &Query{q, q.get("queryLanguage"), q.Document.Tree.TextAt(q.At), q.Document.Tree.Namespaces(q.At)}
		}
		l.Aliases = append(l.Aliases, a)
	}
}
