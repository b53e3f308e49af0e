// Package document reads a WS-BPEL 2.0 process and its imports into a tree of elements with positions, and
// resolves the names in it by the standard's scoping. It judges nothing: a look-up that finds nothing gives nil.
package document

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
)

// The namespaces of processes. The first is also that of the standard's faults and functions.
const (
	Executable = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
	Abstract   = "http://docs.oasis-open.org/wsbpel/2.0/process/abstract"
)

// IsBPEL reports whether a namespace is that of executable or of abstract processes.
func IsBPEL(namespace string) bool { return namespace == Executable || namespace == Abstract }

// Process is a process with all that it imports.
type Process struct {
	Root     *Element
	Abstract bool
	Imports  []*Import
	// Definitions has what the imported files define, and what could not be read in them.
	Definitions *wsdl.Set
	// ReadFile reads a file by its path from the process's folder.
	ReadFile xmlfile.ReadFile

	file    string
	tree    *xmltree.Located
	aliases map[aliasKey]*wsdl.Alias
}

// Import is an import element.
type Import struct {
	*Element
	// Path is from the process's folder. It is empty if the location is missing, or is not a relative path.
	Path string
	// Document is nil if there is no Path, or the import is of a stylesheet.
	Document *wsdl.Document
}

// XSLT is the importType with which some servers have a process name its stylesheets.
const XSLT = "http://www.w3.org/1999/XSL/Transform"

// Read reads a process. file names it in positions. The error, a source.Errors, says why data is no process at all.
func Read(file string, data []byte, read xmlfile.ReadFile) (*Process, error) {
	tree, err := xmltree.ParseLocated(data)
	if mistake, ok := errors.AsType[*xmltree.Error](err); ok {
		return nil, source.Errors{{Pos: source.Pos{File: file, Line: mistake.Line, Col: mistake.Column}, Message: "invalid XML: " + mistake.Message}}
	} else if err != nil {
		return nil, err
	}
	p := &Process{file: file, tree: tree, ReadFile: read, Abstract: tree.Name(0).URI == Abstract}
	if problem := notAProcess(tree.Name(0)); problem != "" {
		return nil, source.Errors{{Pos: p.pos(0), Message: problem}}
	}
	p.Root = p.element(nil, 0)
	p.load()
	p.indexAliases()
	p.declare()
	return p, nil
}

func notAProcess(root xmltree.Name) string {
	switch {
	case root.Local == "process" && IsBPEL(root.URI):
		return ""
	case root.Local == "process" && strings.HasSuffix(root.URI, "/2004/03/business-process/"):
		return "this process follows a draft of WS-BPEL 2.0; only the standard of 2007 can be read, whose namespace is " + Executable
	case root.Local == "process" && strings.HasSuffix(root.URI, "/business-process/"):
		return "this is a BPEL4WS 1.x process; only WS-BPEL 2.0 can be read, so convert it to that first"
	case root.URI == wsdl.Namespace:
		return "this is a WSDL file, not a WS-BPEL process; give the .bpel file that imports it"
	}
	return fmt.Sprintf("this is not a WS-BPEL 2.0 process: its root is %.200s, not {%s}process", wsdl.QName{URI: root.URI, Local: root.Local}, Executable)
}

// Source returns the file as text.
func (p *Process) Source() string { return p.tree.Source() }

func (p *Process) pos(at int) source.Pos {
	line, column := p.tree.Position(at)
	return source.Pos{File: p.file, Line: line, Col: column}
}

func (p *Process) element(parent *Element, at int) *Element {
	tree := p.tree
	e := &Element{Name: tree.Name(at), Parent: parent, Pos: p.pos(at), process: p, at: at}
	for i, end := at+1, tree.Content(at); i < end; i++ {
		e.Attributes = append(e.Attributes, Attribute{tree.Name(i), strings.Trim(tree.TextAt(i), whitespace), p.pos(i)})
	}
	if !p.owns(at) || parent.Is("literal", "documentation") {
		return e
	}
	e.Kind = e.Name.Local
	for i := range p.children(at) {
		e.Children = append(e.Children, p.element(e, i))
		if e.Kind != "extensionActivity" || p.owns(i) {
			continue
		}
		for inner := range p.children(i) {
			if kind := tree.Name(inner).Local; p.owns(inner) && (kind == "targets" || kind == "sources" || kind == "documentation") {
				e.Children = append(e.Children, p.element(e, inner))
			}
		}
	}
	return e
}

// owns reports whether an element is in the namespace of the process.
func (p *Process) owns(at int) bool { return p.tree.Name(at).URI == p.tree.Name(0).URI }

// children yields the positions of the elements in another.
func (p *Process) children(at int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := p.tree.Content(at); i < p.tree.End(at); i = p.tree.End(i) {
			if p.tree.Kind(i) == xmltree.Element && !yield(i) {
				return
			}
		}
	}
}

func (p *Process) load() {
	var files []string
	for _, e := range p.Root.All("import") {
		i := &Import{Element: e}
		if i.Path, _ = wsdl.Locate(".", e.Attr("location")); i.Path != "" && e.Attr("importType") != XSLT {
			files = append(files, i.Path)
		}
		p.Imports = append(p.Imports, i)
	}
	p.Definitions = wsdl.Load(p.ReadFile, files...)
	for _, i := range p.Imports {
		i.Document = p.Definitions.Document(i.Path)
	}
}
