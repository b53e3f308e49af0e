package wsdl

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
)

// maxFiles ends a chain of files that a symbolic link makes endless.
const maxFiles = 1000

type loader struct {
	*Set
	read     xmlfile.ReadFile
	embedded map[schemaKey]*schema
	reported map[Problem]bool
	// unread has the imports whose location is not a relative path.
	unread []*Import
}

// Load reads files, given by their slash paths, and all that they import. It never uses the network.
func Load(read xmlfile.ReadFile, files ...string) *Set {
	l := &loader{
		Set:  &Set{byPath: map[string]*Document{}, byName: map[key]any{}, substitutes: map[QName][]QName{}},
		read: read, embedded: map[schemaKey]*schema{}, reported: map[Problem]bool{},
	}
	for _, file := range files {
		l.definitions(l.open(path.Clean(file), source.Pos{File: path.Clean(file)}))
	}
	l.supplyWellKnown()
	l.checkUnread()
	l.linkTypes()
	return l.Set
}

// Locate returns the path of the file that a location in another file names. It refuses all but a relative path.
func Locate(from, location string) (string, error) {
	file := strings.TrimSpace(location)
	if unescaped, err := url.PathUnescape(file); err == nil {
		file = unescaped
	}
	file = strings.ReplaceAll(file, `\`, "/")
	if file == "" || path.IsAbs(file) || strings.Contains(file, ":") {
		return "", fmt.Errorf("%.200q is not a relative path, and nothing is ever fetched: save the file locally, and give its relative path here", location)
	}
	return path.Join(path.Dir(from), file), nil
}

func (l *loader) problem(pos source.Pos, format string, args ...any) {
	if p := (Problem{pos, fmt.Sprintf(format, args...)}); !l.reported[p] {
		l.Problems, l.reported[p] = append(l.Problems, p), true
	}
}

// open parses a file, once. from is the place that names it.
func (l *loader) open(file string, from source.Pos) *Document {
	if d := l.byPath[file]; d != nil {
		return d
	}
	d := &Document{Path: file}
	l.Documents, l.byPath[file] = append(l.Documents, d), d
	if len(l.Documents) > maxFiles {
		l.problem(from, "more than %d files are imported", maxFiles)
		return d
	}
	data, err := l.read(file)
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		l.problem(from, "cannot read %s: %v", file, err)
		return d
	}
	if d.Tree, err = xmltree.ParseLocated(data); err != nil {
		mistake, _ := errors.AsType[*xmltree.Error](err)
		l.problem(source.Pos{File: file, Line: mistake.Line, Col: mistake.Column}, "invalid XML: %s", mistake.Message)
		return d
	}
	root := d.origin(0)
	d.TargetNamespace = root.get("targetNamespace")
	switch root.Tag() {
	case QName{Namespace, "definitions"}:
		d.Kind = WSDL
		l.description(root)
	case QName{SchemaNamespace, "schema"}:
		d.Kind, d.SchemaNamespaces = XSD, []string{d.TargetNamespace}
	default:
		l.problem(root.Pos, "this is neither WSDL 1.1 nor an XML Schema: its root is %.200s", root.Tag())
	}
	return d
}

// definitions reads a schema file as it stands. That waits until now, as an include may give it a namespace.
func (l *loader) definitions(d *Document) {
	if d != nil && d.Kind == XSD {
		l.schema(d.origin(0), d.TargetNamespace)
	}
}

// follow notes an import, and opens the file that its attribute names.
func (l *loader) follow(o Origin, attribute, namespace string) *Document {
	for _, known := range o.Document.Imports {
		if known.At == o.At {
			return known.Target
		}
	}
	i := &Import{Origin: o, Namespace: namespace, Location: o.get(attribute)}
	o.Document.Imports = append(o.Document.Imports, i)
	if i.Location == "" {
		return nil
	}
	file, err := Locate(o.Document.Path, i.Location)
	if err != nil {
		l.unread = append(l.unread, i)
		return nil
	}
	i.Target = l.open(file, o.PosOf(attribute))
	return i.Target
}

// checkUnread reports the locations that were not read, unless their namespace is known without them.
func (l *loader) checkUnread() {
	for _, i := range l.unread {
		known := WellKnown(i.Namespace)
		for _, s := range l.schemas {
			known = known || s.namespace == i.Namespace && s.Document != i.Document
		}
		for _, d := range l.Documents {
			known = known || d.Kind == WSDL && d.TargetNamespace == i.Namespace && d != i.Document && i.Tag().URI == Namespace
		}
		for _, namespace := range i.Document.SchemaNamespaces {
			known = known || namespace == i.Namespace && i.Tag().URI == SchemaNamespace
		}
		if !known || i.Tag().Local != "import" {
			_, err := Locate(i.Document.Path, i.Location)
			l.problem(i.Pos, "%v", err)
		}
	}
}

// name reads an attribute that is a QName.
func (l *loader) name(o Origin, attribute string) QName {
	written, ok := o.Attribute(attribute)
	if !ok {
		return QName{}
	}
	name, err := o.Document.Tree.Resolve(o.At, written)
	if err != nil {
		l.problem(o.PosOf(attribute), "%s: %v", attribute, err)
	}
	return QName{name.URI, name.Local}
}

// define makes a definition known by its name.
func define[T any](l *loader, kind string, d Definition, list *[]*T, value *T) {
	if d.Name.IsZero() {
		l.problem(d.Pos, "this %s has no name", d.Tag().Local)
		return
	}
	if l.byPath[d.Document.Path] == d.Document { // not one of the well-known schemas
		*list = append(*list, value)
	}
	if k := (key{kind, d.Name}); l.byName[k] == nil || d.Redefines {
		l.byName[k] = value
	}
}
