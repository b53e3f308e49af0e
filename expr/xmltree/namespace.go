package xmltree

import (
	"fmt"
	"slices"
)

// XMLNamespace is the URI that the prefix xml always has.
const XMLNamespace = "http://www.w3.org/XML/1998/namespace"

const xmlnsNamespace = "http://www.w3.org/2000/xmlns/"

// Namespace binds a prefix to a URI. The empty prefix is the default namespace.
type Namespace struct {
	Prefix, URI string
}

// A scope is what one element declares. Elements that declare nothing share their parent's.
type scope struct {
	outer      *scope
	declared   []Namespace
	defaultURI string
}

// Namespaces returns the namespaces in scope at an element, outermost first, without that of the prefix xml.
func (n *Node) Namespaces(at int) []Namespace {
	var all []Namespace
	seen := map[string]bool{"xml": true}
	for s := n.parts[at].scope; s != nil; s = s.outer {
		for _, ns := range slices.Backward(s.declared) {
			if !seen[ns.Prefix] && ns.URI != "" {
				all = append(all, ns)
			}
			seen[ns.Prefix] = true
		}
	}
	slices.Reverse(all)
	return all
}

// declarations returns what an element's start tag declares. The root declares all that it inherited too.
func (n *Node) declarations(at int) []Namespace {
	if at == 0 {
		return n.Namespaces(0)
	}
	if s := n.parts[at].scope; s != n.parts[n.Parent(at)].scope {
		return s.declared
	}
	return nil
}

// check applies the constraints of Namespaces in XML 1.0, section 3.
func (ns Namespace) check() error {
	switch {
	case ns.Prefix == "xmlns" || ns.URI == xmlnsNamespace:
		return fmt.Errorf("the prefix xmlns and its namespace %s cannot be declared", xmlnsNamespace)
	case (ns.Prefix == "xml") != (ns.URI == XMLNamespace):
		return fmt.Errorf("the prefix xml and the namespace %s belong only to each other", XMLNamespace)
	case ns.Prefix != "" && ns.URI == "":
		return fmt.Errorf("the prefix %q is declared with an empty namespace", ns.Prefix)
	}
	return checkCharacters(ns.URI)
}
