package wsdl

import (
	"encoding/xml"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// schemaFiles is a Set's schemas, written again for a validator. That reads only one file for a namespace, and no
// WSDL. The files name no others than these.
type schemaFiles struct {
	texts map[string]string
	// imports has an xsd:import for each namespace.
	imports string

	names   map[*schema]string
	defined map[key]bool
}

const schemaStart = `<x:schema xmlns:x="` + SchemaNamespace + `"`

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

func attribute(name, value string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value)) // a Builder does not fail
	return " " + name + `="` + escaped.String() + `"`
}

func optional(name, value string) string {
	if value == "" {
		return ""
	}
	return attribute(name, value)
}

func writeSchemas(schemas []*schema) *schemaFiles {
	f := &schemaFiles{texts: map[string]string{}, names: map[*schema]string{}, defined: map[key]bool{}}
	schemas = slices.DeleteFunc(slices.Clone(schemas), func(s *schema) bool { return s.namespace == SchemaNamespace })
	for i, s := range schemas {
		f.names[s] = fmt.Sprintf("%d-%.100s", i, unsafeInName.ReplaceAllString(path.Base(s.Document.Path), "_"))
	}
	includes := map[string]string{}
	for _, s := range outermost(schemas) {
		includes[s.namespace] += `<x:include` + attribute("schemaLocation", f.names[s]) + `/>`
	}
	for _, s := range schemas {
		f.texts[f.names[s]] = f.write(s, includes)
	}
	for i, namespace := range slices.Sorted(maps.Keys(includes)) {
		file := fmt.Sprintf("namespace-%d.xsd", i)
		f.texts[file] = schemaStart + optional("targetNamespace", namespace) + ">" + includes[namespace] + "</x:schema>"
		f.imports += `<x:import` + optional("namespace", namespace) + attribute("schemaLocation", file) + `/>`
	}
	return f
}

// outermost returns the schemas that no other includes, and one of each ring that include one another.
func outermost(schemas []*schema) []*schema {
	included, reached := map[*schema]bool{}, map[*schema]bool{}
	for _, s := range schemas {
		for _, part := range s.parts {
			included[part] = true
		}
	}
	var reach func(s *schema)
	reach = func(s *schema) {
		reached[s] = true
		for _, part := range s.parts {
			if !reached[part] {
				reach(part)
			}
		}
	}
	var found []*schema
	for _, inRing := range []bool{false, true} {
		for _, s := range schemas {
			if included[s] == inRing && !reached[s] {
				found = append(found, s)
				reach(s)
			}
		}
	}
	return found
}

// write leaves out a definition that repeats a name, as WSDL files often share theirs by copying.
func (f *schemaFiles) write(s *schema, namespaces map[string]string) string {
	var out strings.Builder
	out.WriteString(schemaStart)
	for _, name := range []string{"targetNamespace", "elementFormDefault", "attributeFormDefault", "blockDefault", "finalDefault"} {
		out.WriteString(optional(name, s.get(name)))
	}
	out.WriteString(">")
	for _, namespace := range s.usable(namespaces) {
		out.WriteString(`<x:import` + optional("namespace", namespace) + `/>`)
	}
	line := 1
	component := func(o Origin) { // on its own line if it can be, for the validator's messages
		text := strings.Repeat("\n", max(0, o.Pos.Line-line)) + o.Document.Tree.Detach(o.At)[0].String()
		out.WriteString(text)
		line += strings.Count(text, "\n")
	}
	for kind, o := range s.children(SchemaNamespace) {
		if part := s.parts[o.At]; part != nil {
			out.WriteString("<x:" + kind + attribute("schemaLocation", f.names[part]) + ">")
			for _, again := range o.children(SchemaNamespace) {
				component(again)
			}
			out.WriteString("</x:" + kind + ">")
		}
	}
	for kind, o := range s.children(SchemaNamespace) {
		switch kind {
		case "simpleType", "complexType":
			kind = "type"
		case "element", "group", "attributeGroup", "attribute", "notation":
		default:
			continue
		}
		if k := (key{kind, QName{s.namespace, o.get("name")}}); !f.defined[k] {
			f.defined[k] = true
			component(o)
		}
	}
	return out.String() + "</x:schema>"
}

// usable returns the other known namespaces that a schema imports, or only has a prefix for, as is common in WSDL.
func (s *schema) usable(known map[string]string) []string {
	var all []string
	for _, o := range s.all(SchemaNamespace, "import") {
		all = append(all, o.get("namespace"))
	}
	for _, ns := range s.Document.Tree.Namespaces(s.At) {
		all = append(all, ns.URI)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(namespace string) bool { return namespace == s.namespace || known[namespace] == "" })
}
