package wsdl

import "strings"

// Element is a global element.
type Element struct {
	Definition
	// TypeName is zero if it names no type.
	TypeName, SubstitutionGroup QName
	// Type is the one that it names, holds or has from its group, or else anyType. It is nil if that is not defined.
	Type *Type
}

// Type is a simple or complex type. One that is written inside something else has no name.
type Type struct {
	Definition
	Simple bool
	// Base is what it restricts or extends: anySimpleType for a list or a union. It is nil for anyType, and if
	// the base is not defined or leads back here.
	Base *Type

	baseName QName
}

// BuiltIn returns the local name of the nearest built-in type among t and its bases, or "" if the chain is broken.
func (t *Type) BuiltIn() string {
	for ; t != nil; t = t.Base {
		if t.Document == nil {
			return t.Name.Local
		}
	}
	return ""
}

// DerivesFrom reports whether t or one of its bases has a name.
func (t *Type) DerivesFrom(name QName) bool {
	for ; t != nil; t = t.Base {
		if t.Name == name {
			return true
		}
	}
	return false
}

var builtInTypes = func() map[string]*Type {
	types := map[string]*Type{"anyType": {Definition: Definition{Name: QName{SchemaNamespace, "anyType"}}}}
	for _, family := range []string{ // a base, and then what derives from it
		"anyType anySimpleType",
		"anySimpleType string boolean decimal float double duration dateTime time date gYearMonth gYear gMonthDay gDay gMonth",
		"anySimpleType hexBinary base64Binary anyURI QName NOTATION NMTOKENS IDREFS ENTITIES",
		"string normalizedString", "normalizedString token", "token language NMTOKEN Name", "Name NCName", "NCName ID IDREF ENTITY",
		"decimal integer", "integer nonPositiveInteger long nonNegativeInteger", "nonPositiveInteger negativeInteger",
		"long int", "int short", "short byte", "nonNegativeInteger unsignedLong positiveInteger",
		"unsignedLong unsignedInt", "unsignedInt unsignedShort", "unsignedShort unsignedByte",
	} {
		names := strings.Fields(family)
		for _, name := range names[1:] {
			types[name] = &Type{Definition: Definition{Name: QName{SchemaNamespace, name}}, Simple: true, Base: types[names[0]]}
		}
	}
	return types
}()

// A schema is an xsd:schema as read into one namespace. One with no target namespace takes that of each that includes it.
type schema struct {
	Origin
	namespace string
	// parts has the schemas that it includes or redefines, by the position of the element that says so.
	parts map[int]*schema
	// elements and types are all that it holds, those with no name too.
	elements []*Element
	types    []*Type
}

type schemaKey struct {
	Origin
	namespace string
}

func (l *loader) schema(o Origin, namespace string) *schema {
	if s := l.embedded[schemaKey{o, namespace}]; s != nil {
		return s
	}
	s := &schema{Origin: o, namespace: namespace, parts: map[int]*schema{}}
	l.schemas, l.embedded[schemaKey{o, namespace}] = append(l.schemas, s), s
	for kind, child := range o.children(SchemaNamespace) {
		switch kind {
		case "import":
			l.definitions(l.follow(child, "schemaLocation", child.get("namespace")))
		case "include", "redefine":
			l.include(s, child)
			for kind, again := range child.children(SchemaNamespace) {
				l.component(s, kind, again, true)
			}
		default:
			l.component(s, kind, child, false)
		}
	}
	return s
}

func (l *loader) include(s *schema, o Origin) {
	switch d := l.follow(o, "schemaLocation", s.namespace); {
	case d == nil || d.Kind == Unknown:
	case d.Kind != XSD:
		l.problem(o.Pos, "%s is not an XML Schema", d.Path)
	case d.TargetNamespace != "" && d.TargetNamespace != s.namespace:
		l.problem(o.Pos, "%s has the target namespace %.200q, so it must be imported, not included", d.Path, d.TargetNamespace)
		l.definitions(d)
	default:
		s.parts[o.At] = l.schema(d.origin(0), s.namespace)
	}
}

func (l *loader) component(s *schema, kind string, o Origin, redefines bool) {
	d := Definition{o, QName{s.namespace, o.get("name")}, redefines}
	switch kind {
	case "element":
		e := &Element{Definition: d, TypeName: l.reference(s, o, "type"), SubstitutionGroup: l.reference(s, o, "substitutionGroup")}
		e.Type = l.innerType(s, o)
		s.elements = append(s.elements, e)
		define(l, kind, d, &l.Elements, e)
	case "simpleType", "complexType":
		t := l.readType(s, d)
		if redefines && t.baseName == t.Name {
			t.Base, t.baseName = l.Type(t.Name), QName{}
		}
		define(l, "type", d, &l.Types, t)
	case "group":
		define(l, kind, d, &l.Groups, &d)
	case "attributeGroup":
		define(l, kind, d, &l.AttributeGroups, &d)
	case "attribute":
		define(l, kind, d, &l.Attributes, &d)
	}
}

func (l *loader) reference(s *schema, o Origin, attribute string) QName {
	name := l.name(o, attribute)
	if name.URI == "" && !name.IsZero() && s.get("targetNamespace") == "" {
		name.URI = s.namespace
	}
	return name
}

func (l *loader) innerType(s *schema, o Origin) *Type {
	for kind, child := range o.children(SchemaNamespace) {
		if kind == "simpleType" || kind == "complexType" {
			return l.readType(s, Definition{Origin: child})
		}
	}
	return nil
}

func (l *loader) readType(s *schema, d Definition) *Type {
	t := &Type{Definition: d, Simple: d.Tag().Local == "simpleType", Base: builtInTypes["anyType"]}
	s.types = append(s.types, t)
	if t.Simple {
		t.Base = builtInTypes["anySimpleType"]
	}
	holder := d.Origin
	for kind, child := range d.children(SchemaNamespace) {
		if kind == "simpleContent" || kind == "complexContent" {
			holder = child
		}
	}
	for kind, child := range holder.children(SchemaNamespace) {
		if kind == "restriction" || kind == "extension" {
			t.Base, t.baseName = l.innerType(s, child), l.reference(s, child, "base")
		}
	}
	return t
}

// linkTypes joins types to their bases and elements to their types, now that all are known.
func (l *loader) linkTypes() {
	for _, s := range l.schemas {
		for _, t := range s.types {
			if !t.baseName.IsZero() {
				t.Base = l.Type(t.baseName)
			}
		}
		for _, e := range s.elements {
			if !e.TypeName.IsZero() {
				e.Type = l.Type(e.TypeName)
			}
			if head := e.SubstitutionGroup; !head.IsZero() {
				l.substitutes[head] = append(l.substitutes[head], e.Name)
			}
		}
	}
	walkOf := map[*Type]*Type{}
	for _, s := range l.schemas {
		for _, start := range s.types {
			for t := start; t != nil && walkOf[t] == nil; t = t.Base {
				if walkOf[t] = start; walkOf[t.Base] == start {
					l.problem(t.Pos, "this type is derived from itself")
					t.Base = nil
				}
			}
		}
		for _, e := range s.elements {
			if e.Type == nil && e.TypeName.IsZero() {
				e.Type = l.inheritedType(e)
			}
		}
	}
}

func (l *loader) inheritedType(e *Element) *Type {
	for _, name := range l.Heads(e.Name)[1:] {
		if head := l.Element(name); head != nil && (head.Type != nil || !head.TypeName.IsZero()) {
			return head.Type
		}
	}
	return builtInTypes["anyType"]
}
