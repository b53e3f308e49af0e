package dsl

import (
	"path"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
)

func (r *resolver) imports(n *source.Node) {
	var files []string
	written := map[string]*source.Node{}
	for _, name := range r.names(n, "a file") {
		if path.IsAbs(name.Text) || strings.Contains(name.Text, ":") {
			r.errorf(name.Pos, "%v", notBeside(name.Text))
			r.importsBroken = true
			continue
		}
		file := path.Clean(name.Text)
		files, written[file] = append(files, file), name
	}
	if files == nil {
		return
	}
	r.process.Imports = wsdl.Load(r.readFile, files...)
	for _, problem := range r.process.Imports.Problems {
		at := n
		if name := written[problem.Pos.File]; name != nil {
			at = name
		}
		r.errorf(at.Pos, "the import cannot be used: %v", problem)
		r.importsBroken = true
	}
}

// definitions returns what is imported, which with no file is still XML Schema's own types.
func (r *resolver) definitions() *wsdl.Set {
	if r.process.Imports == nil {
		r.process.Imports = wsdl.Load(r.readFile)
	}
	return r.process.Imports
}

// qualifiedName reads prefix:name. With no prefix, the name is in no namespace.
func (r *resolver) qualifiedName(n *source.Node, what string) (wsdl.QName, bool) {
	text := r.name(n, what)
	prefix, local, prefixed := strings.Cut(text, ":")
	if !prefixed {
		return wsdl.QName{Local: text}, text != ""
	}
	uri, declared := r.process.Namespaces[prefix]
	if !declared {
		r.unknown(n.Pos, "prefix", prefix, "the prefix of "+what+" must be declared under namespaces", r.prefixNames)
	}
	return wsdl.QName{URI: uri, Local: local}, declared
}

// defined returns the definition that n names, or nil. others are for suggestions.
func defined[T any](r *resolver, n *source.Node, kind string, find func(wsdl.QName) *T, others []*T, nameOf func(*T) wsdl.QName) *T {
	name, ok := r.qualifiedName(n, "the "+kind)
	if !ok {
		return nil
	}
	found := find(name)
	if found == nil && !r.importsBroken {
		var choices []string
		for _, other := range others {
			choices = append(choices, r.process.prefixed(nameOf(other)))
		}
		r.unknown(n.Pos, kind, n.Text, "it must be defined in a file under imports", choices)
	}
	return found
}

// prefixed writes a name with the first prefix that the process has for its namespace, or else with none.
func (p *Process) prefixed(name wsdl.QName) string { return p.prefixes[name.URI] + name.Local }

func (r *resolver) portType(n *source.Node) *wsdl.PortType {
	if n == nil {
		return nil
	}
	set := r.definitions()
	return defined(r, n, "port type", set.PortType, set.PortTypes, func(p *wsdl.PortType) wsdl.QName { return p.Name })
}
