package xmltree

import (
	"encoding/xml"
	"strings"
	"unicode/utf8"
)

func (p *parser) startTag(tag xml.StartElement) error {
	if len(p.open) == 0 && len(p.parts) > 0 {
		return p.errorf("there is more than one root element")
	}
	attributes, err := p.normalized(tag.Attr)
	if err != nil {
		return err
	}
	declared, err := p.declared(attributes)
	if err != nil {
		return err
	}
	// The name can be resolved only once the element's own declarations are in scope.
	p.start(nil, declared)
	if p.err != nil {
		return p.errorf("%v", p.err)
	}
	name, err := p.resolve(tag.Name, p.bound[""])
	if err != nil {
		return err
	}
	p.parts[len(p.parts)-1].name = name

	seen := map[Name]bool{}
	for _, a := range attributes {
		if _, ok := declaration(a); ok {
			continue
		}
		name, err := p.resolve(a.Name, "")
		if err != nil {
			return err
		}
		key := Name{URI: name.URI, Local: name.Local}
		if seen[key] {
			return p.errorf("the attribute %.80s is given twice", name)
		}
		seen[key] = true
		p.leaf(Attribute, name, a.Value)
	}
	return nil
}

var attributeSpace = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// normalized returns the current tag's attributes by XML 1.0, section 3.3.3: a tab or line end in a value is a
// space, unless it is written as a reference. Only the tag's source can tell the two apart.
func (p *parser) normalized(attributes []xml.Attr) ([]xml.Attr, error) {
	if len(attributes) == 0 {
		return nil, nil
	}
	if err := p.checkReferences(); err != nil {
		return nil, err
	}
	rest, spaced := p.raw, false
	for range attributes {
		at := strings.IndexAny(rest, `"'`)
		var value string
		value, rest, _ = strings.Cut(rest[at+1:], rest[at:at+1])
		spaced = spaced || strings.ContainsAny(value, "\t\r\n")
		if !strings.Contains(whitespace+"/>", rest[:1]) {
			return nil, errorAt(p.source, p.offset+len(p.raw)-len(rest), "a space must stand between attributes")
		}
	}
	if !spaced {
		return attributes, nil
	}
	token, err := xml.NewDecoder(strings.NewReader(attributeSpace.Replace(p.raw))).RawToken()
	if err != nil {
		return nil, p.errorf("%s", describe(err))
	}
	return token.(xml.StartElement).Attr, nil
}

func declaration(a xml.Attr) (Namespace, bool) {
	if a.Name.Space == "xmlns" {
		return Namespace{a.Name.Local, a.Value}, true
	}
	return Namespace{"", a.Value}, a.Name == xml.Name{Local: "xmlns"}
}

func (p *parser) declared(attributes []xml.Attr) ([]Namespace, error) {
	var declared []Namespace
	seen := map[string]bool{}
	for _, a := range attributes {
		ns, ok := declaration(a)
		if !ok {
			continue
		}
		if err := p.checkName(a.Name); err != nil {
			return nil, err
		}
		if err := ns.check(); err != nil {
			return nil, p.errorf("%v", err)
		}
		if seen[ns.Prefix] {
			return nil, p.errorf("the attribute %.80s is given twice", Name{Prefix: a.Name.Space, Local: a.Name.Local})
		}
		seen[ns.Prefix] = true
		declared = append(declared, ns)
	}
	return declared, nil
}

func (p *parser) checkName(name xml.Name) error {
	if first, _ := utf8.DecodeRuneInString(name.Local); !IsNameStart(first) || strings.Contains(name.Local, ":") {
		return p.errorf("%.80q is not a valid name", Name{Prefix: name.Space, Local: name.Local})
	}
	return nil
}

// resolve gives a name its URI: that of its prefix, or else unprefixed.
func (p *parser) resolve(written xml.Name, unprefixed string) (*Name, error) {
	if err := p.checkName(written); err != nil {
		return nil, err
	}
	name := Name{URI: p.bound[written.Space], Prefix: written.Space, Local: written.Local}
	switch {
	case name.Prefix == "":
		name.URI = unprefixed
	case name.Prefix == "xml":
		name.URI = XMLNamespace
	case name.URI == "":
		var err error
		if name.URI, err = p.adopt(name.Prefix); err != nil {
			return nil, err
		}
	}
	return p.intern(name), nil
}

// adopt declares on the root element a prefix that the text was offered.
func (p *parser) adopt(prefix string) (string, error) {
	uri, ok := p.offered[prefix]
	if !ok {
		err := p.errorf("the prefix %.80q is not declared", prefix)
		err.Prefix = prefix
		return "", err
	}
	ns := Namespace{prefix, uri}
	if err := ns.check(); err != nil {
		return "", p.errorf("%v", err)
	}
	root := p.parts[0].scope
	root.declared = append(root.declared, ns)
	p.bound[prefix] = uri
	return uri, nil
}
