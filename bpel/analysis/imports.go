package analysis

import (
	"slices"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
)

// importTypes has the importType of each kind of document.
var importTypes = map[wsdl.Kind]string{wsdl.WSDL: wsdl.Namespace, wsdl.XSD: wsdl.SchemaNamespace}

// An importedNamespace is one whose definitions of a kind the process may name.
type importedNamespace struct {
	kind wsdl.Kind
	uri  string
}

// imports checks SA00011 to SA00013, and reports what could not be read.
func (c *checker) imports() {
	c.importOf, c.imported = map[string]*document.Import{}, map[importedNamespace]bool{}
	var reached []*wsdl.Document
	for _, i := range c.Imports {
		c.checkImport(i)
		if d := i.Document; d != nil && c.importOf[d.Path] == nil {
			c.importOf[d.Path], reached = i, append(reached, d)
		}
	}
	for n := 0; n < len(reached); n++ {
		for _, inner := range reached[n].Imports {
			if d := inner.Target; d != nil && c.importOf[d.Path] == nil {
				c.importOf[d.Path], reached = c.importOf[reached[n].Path], append(reached, d)
			}
		}
	}
	for _, problem := range c.Definitions.Problems {
		if i := c.importOf[problem.Pos.File]; i != nil && problem.Pos.Line == 0 {
			c.errorAt(10, i.Element, "location", "%s", problem.Message)
		} else {
			c.errorIn(0, problem.Pos, "%s", problem.Message)
		}
	}
}

// errorIn reports a mistake in an imported file, at the import that leads to it.
func (c *checker) errorIn(rule Rule, pos source.Pos, format string, args ...any) {
	c.error(rule, c.importer(pos), "%s: "+format, append([]any{pos}, args...)...)
}

func (c *checker) importer(pos source.Pos) *document.Element {
	if i := c.importOf[pos.File]; i != nil {
		return i.Element
	}
	return c.Root
}

func (c *checker) checkImport(i *document.Import) {
	e, d, namespace, importType := i.Element, i.Document, i.Attr("namespace"), i.Attr("importType")
	if d == nil {
		c.importWithoutFile(i)
		return
	}
	if d.Kind == wsdl.Unknown {
		return
	}
	c.imported[importedNamespace{d.Kind, d.TargetNamespace}] = true
	for _, uri := range d.SchemaNamespaces {
		c.imported[importedNamespace{wsdl.XSD, uri}] = true
	}
	switch {
	case namespace == d.TargetNamespace || e.IsOpaque("namespace"):
	case namespace == "":
		c.errorAt(12, e, "namespace", "the import gives no namespace, but %s defines %q; give that", d.Path, d.TargetNamespace)
	default:
		c.errorAt(11, e, "namespace", "the import gives the namespace %q, but the target namespace of %s is %q", namespace, d.Path, d.TargetNamespace)
	}
	if want := importTypes[d.Kind]; importType != want && !e.IsOpaque("importType") && (e.Has("importType") || !c.Abstract) {
		c.errorAt(13, e, "importType", "the importType of %s must be %q", d.Path, want)
	}
}

func (c *checker) importWithoutFile(i *document.Import) {
	namespace, importType := i.Attr("namespace"), i.Attr("importType")
	for kind, uri := range importTypes {
		if uri == importType {
			c.imported[importedNamespace{kind, namespace}] = true
		}
	}
	_, err := wsdl.Locate(".", i.Attr("location"))
	switch {
	case importType == document.XSLT:
		c.warn(0, i.Element, "a stylesheet needs no import, as doXslTransform names its file; this is left out")
	case wsdl.WellKnown(namespace) || i.IsOpaque("location"):
	case i.Attr("location") == "":
		c.warn(0, i.Element, "the import has no location, so only what other imports define of %q is known", namespace)
	case slices.ContainsFunc(c.Definitions.Documents, func(d *wsdl.Document) bool {
		return d.TargetNamespace == namespace && importTypes[d.Kind] == importType || importType == wsdl.SchemaNamespace && slices.Contains(d.SchemaNamespaces, namespace)
	}):
		// A location is only a hint (5.4).
		c.warn(0, i.Element, "%.200q is not fetched, so only what other imports define of %q is known", i.Attr("location"), namespace)
	default:
		c.errorAt(10, i.Element, "location", "%v", err)
	}
}

// defined checks SA00010 for an attribute that names a definition, and reports whether there is one.
func (c *checker) defined(e *document.Element, attribute, what string, name wsdl.QName) bool {
	if name.IsZero() {
		return false
	}
	kind := wsdl.WSDL
	if what == "element" || what == "type" {
		kind = wsdl.XSD
	}
	switch origin, found := c.find(what, name); {
	case !found:
		c.errorAt(10, e, attribute, "no imported file defines the %s %s", what, name)
		return false
	case !c.imported[importedNamespace{kind, name.URI}] && !wsdl.WellKnown(name.URI):
		// Designers write such processes, servers run them, and their meaning is plain. Once for a namespace is enough.
		c.imported[importedNamespace{kind, name.URI}] = true
		c.add(Finding{Pos: e.PosOf(attribute), Rule: 10, Element: e, Warning: true},
			"the %s %s is taken from %s, which the standard wants the process to import itself", []any{what, name, origin.Pos.File})
	}
	return true
}

// names is defined for an attribute that is one name.
func (c *checker) names(e *document.Element, attribute, what string) bool {
	return c.defined(e, attribute, what, e.QName(attribute))
}

// needs checks SA00010 for a name that an imported file gives in a definition which the process uses.
func (c *checker) needs(by wsdl.Origin, what string, name wsdl.QName) {
	if _, found := c.find(what, name); name.IsZero() {
		c.errorIn(10, by.Pos, "this %s names no %s", by.Tag().Local, what)
	} else if !found {
		c.errorIn(10, by.Pos, "no imported file defines the %s %s", what, name)
	}
}

func (c *checker) find(what string, name wsdl.QName) (origin wsdl.Origin, found bool) {
	switch set := c.Definitions; what {
	case "message":
		if d := set.Message(name); d != nil {
			return d.Origin, true
		}
	case "element":
		if d := set.Element(name); d != nil {
			return d.Origin, true
		}
	case "type":
		if d := set.Type(name); d != nil {
			return d.Origin, true
		}
	case "port type":
		if d := set.PortType(name); d != nil {
			return d.Origin, true
		}
	case "partner link type":
		if d := set.PartnerLinkType(name); d != nil {
			return d.Origin, true
		}
	case "property":
		if d := set.Property(name); d != nil {
			return d.Origin, true
		}
	}
	return wsdl.Origin{}, false
}

// usesMessage checks SA00010 for the parts of a message, which may be nil.
func (c *checker) usesMessage(message *wsdl.Message) {
	if message == nil || c.usedMessages[message] {
		return
	}
	c.usedMessages[message] = true
	for _, part := range message.Parts {
		if part.Type.IsZero() {
			c.needs(part.Origin, "element", part.Element)
		} else {
			c.needs(part.Origin, "type", part.Type)
		}
	}
}
