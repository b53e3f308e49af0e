package xmltree

import (
	"fmt"
	"strings"
)

// Resolve reads a QName as the element at a position means it: with no prefix, it is in the default namespace.
func (n *Node) Resolve(at int, qname string) (Name, error) {
	prefix, local, prefixed := strings.Cut(strings.Trim(qname, whitespace), ":")
	if !prefixed {
		prefix, local = "", prefix
	}
	if !IsNCName(local) || prefixed && !IsNCName(prefix) {
		return Name{}, fmt.Errorf("%.80q is not a valid name", qname)
	}
	switch prefix {
	case "":
		return Name{URI: n.parts[at].scope.defaultURI, Local: local}, nil
	case "xml":
		return Name{XMLNamespace, prefix, local}, nil
	}
	for s := n.parts[at].scope; s != nil; s = s.outer {
		for _, ns := range s.declared {
			if ns.Prefix == prefix {
				return Name{ns.URI, prefix, local}, nil
			}
		}
	}
	return Name{}, fmt.Errorf("the prefix %.80q is not declared", prefix)
}

// IsNCName reports whether text is a name without a colon.
func IsNCName(text string) bool {
	for i, r := range text {
		if !IsNameCharacter(r) || i == 0 && !IsNameStart(r) {
			return false
		}
	}
	return text != ""
}
