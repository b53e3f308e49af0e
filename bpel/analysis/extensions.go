package analysis

import (
	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/expr/xmltree"
)

const schemaInstanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"

// extensions checks SA00009, and warns of each extension that is left out. None is supported.
func (c *checker) extensions() {
	mandatory := map[string]bool{}
	for _, e := range c.Root.All("extensions", "extension") {
		if namespace := e.Attr("namespace"); e.Yes("mustUnderstand") {
			mandatory[namespace] = true
			c.error(9, e, "the extension %q must be understood, and is not supported", namespace)
		} else {
			c.warn(0, e, "the extension %q is not supported, and is ignored", namespace)
		}
	}
	report := func(f Finding, what string, name xmltree.Name) {
		if mandatory[name.URI] {
			f.Rule = 9
			c.add(f, "the %s %s is of an extension that must be understood, and is not supported", []any{what, name})
		} else {
			f.Warning = true
			c.add(f, "the %s %s, of the namespace %q, is not supported, and is left out", []any{what, name, name.URI})
		}
	}
	for _, e := range c.elements {
		switch {
		case e.Parent.Is("literal", "documentation"):
		case e.Kind == "" && e.Name.URI == "":
			c.error(0, e, "<%s> is in no namespace; an element is in that of the process, or of an extension", e.Name)
		case e.Kind == "":
			report(Finding{Pos: e.Pos, Element: e}, extensionKind(e), e.Name)
		default:
			for _, a := range e.Attributes {
				if uri := a.Name.URI; uri != "" && uri != e.Name.URI && uri != xmltree.XMLNamespace && uri != schemaInstanceNamespace {
					report(Finding{Pos: a.Pos, Element: e}, "attribute", a.Name)
				}
			}
		}
	}
}

func extensionKind(e *document.Element) string {
	switch e.Parent.Kind {
	case "extensionActivity":
		return "activity"
	case "extensionAssignOperation":
		return "assignment"
	}
	return "element"
}
