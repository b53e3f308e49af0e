package bpel

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/interp"
)

// prefixes gives each namespace one prefix for the whole file: that of the process's own tag, if it has one.
type prefixes struct {
	byURI map[string]string
	taken vocabulary
	// used has the URI of each prefix that has been handed out.
	used map[string]string
}

func newPrefixes(declared []xmltree.Namespace) *prefixes {
	p := &prefixes{map[string]string{}, vocabulary{"xml": 1, "xmlns": 1}, map[string]string{}}
	for _, ns := range declared {
		if p.taken.take(ns.Prefix); p.byURI[ns.URI] == "" {
			p.byURI[ns.URI] = ns.Prefix
		}
	}
	return p
}

var lastWord = regexp.MustCompile(`([A-Za-z]{1,12})[^A-Za-z]*$`)

// of returns the prefix of a namespace. wanted, which may be empty, is the one that it had where it was used.
func (p *prefixes) of(uri, wanted string) string {
	if uri == xmltree.XMLNamespace {
		return "xml"
	}
	if p.byURI[uri] == "" {
		word := "ns"
		if match := lastWord.FindStringSubmatch(uri); uri == wsdl.SchemaNamespace {
			word = "xsd"
		} else if match != nil {
			word = strings.ToLower(match[1])
		}
		p.byURI[uri] = p.taken.fresh(cmp.Or(wanted, word))
	}
	p.used[p.byURI[uri]] = uri
	return p.byURI[uri]
}

// adopt makes a declaration the file's, if it can be.
func (p *prefixes) adopt(ns xmltree.Namespace) bool {
	if has := p.byURI[ns.URI]; has == ns.Prefix || has == "" && p.taken[ns.Prefix] == 0 {
		return p.of(ns.URI, ns.Prefix) == ns.Prefix
	}
	return false
}

// name writes a name, with the prefix that it has at an element if that is free.
func (p *prefixes) name(n wsdl.QName, at *document.Element) string {
	if n.URI == "" {
		return n.Local
	}
	wanted := ""
	if p.byURI[n.URI] == "" {
		for _, ns := range at.Namespaces() {
			if ns.URI == n.URI {
				wanted = cmp.Or(ns.Prefix, wanted)
			}
		}
	}
	return p.of(n.URI, wanted) + ":" + n.Local
}

// fault writes the name of a fault, which has no prefix if it is the standard's.
func (p *prefixes) fault(e *document.Element) string {
	name := e.QName("faultName")
	switch {
	case document.IsBPEL(name.URI):
		return name.Local
	case name.URI == "" && interp.IsStandardFault(name.Local) && !e.Is("reply"):
		return name.Local + "Fault" // it only looks like the standard's
	}
	return p.name(name, e)
}

func (p *prefixes) declarations() *layout.Node {
	n := layout.Map()
	for _, prefix := range slices.Sorted(maps.Keys(p.used)) {
		n.Set(prefix, layout.Text(p.used[prefix]))
	}
	return n.IfAny()
}
