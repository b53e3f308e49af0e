package wsdl

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// A publisher writes one file of a Publication. It leaves out comments, which are where old addresses linger.
type publisher struct {
	bytes.Buffer
	*Publication
	document *Document
	served   []*ServicePort
}

var textEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

func (w *publisher) isFirst() bool { return w.document == w.files[0] }

// element copies an element, with new values for some attributes. An empty one removes it.
func (w *publisher) element(o Origin, changed map[string]string) {
	tree := w.document.Tree
	w.startTag(o.At, changed)
	if tree.Content(o.At) == tree.End(o.At) {
		w.WriteString("/>")
		return
	}
	w.WriteString(">")
	adding := o.At == 0 && w.isFirst()
	importing := adding
	for at := tree.Content(o.At); at < tree.End(o.At); at = tree.End(at) {
		switch child := (Origin{Document: w.document, At: at}); tree.Kind(at) {
		case xmltree.Text:
			_, _ = textEscapes.WriteString(w, tree.TextAt(at))
		case xmltree.Element:
			if importing && child.Tag() != (QName{Namespace, "documentation"}) {
				importing = false
				w.addImports()
			}
			w.child(child)
		}
	}
	if adding && len(w.served) == 0 {
		w.addService()
	}
	w.WriteString("</" + tree.Name(o.At).String() + ">")
}

func (w *publisher) startTag(at int, changed map[string]string) {
	tree := w.document.Tree
	w.WriteString("<" + tree.Name(at).String())
	var outer []xmltree.Namespace
	if at > 0 {
		outer = tree.Namespaces(tree.Parent(at))
	}
	own := tree.Namespaces(at)
	for _, ns := range own {
		if !slices.Contains(outer, ns) {
			w.WriteString(attribute(strings.TrimSuffix("xmlns:"+ns.Prefix, ":"), ns.URI))
		}
	}
	isDefault := func(ns xmltree.Namespace) bool { return ns.Prefix == "" }
	if slices.ContainsFunc(outer, isDefault) && !slices.ContainsFunc(own, isDefault) {
		w.WriteString(` xmlns=""`)
	}
	for i, end := at+1, tree.Content(at); i < end; i++ {
		name := tree.Name(i).String()
		if _, replaced := changed[name]; !replaced {
			w.WriteString(attribute(name, tree.TextAt(i)))
		}
	}
	for name, value := range changed {
		w.WriteString(optional(name, value))
	}
}

func (w *publisher) child(o Origin) {
	tree, tag := w.document.Tree, o.Tag()
	switch tag {
	case QName{Namespace, "service"}, QName{Namespace, "port"}:
		holds := func(p *ServicePort) bool { return p.Document == w.document && o.At <= p.At && p.At < tree.End(o.At) }
		if w.isFirst() && slices.ContainsFunc(w.served, holds) {
			w.element(o, nil)
		}
	case QName{soap11Namespace, "address"}, QName{soap12Namespace, "address"}:
		w.element(o, map[string]string{"location": w.address})
	case QName{addressing2005, "Address"}, QName{addressing2004, "Address"}, QName{addressing2003, "Address"}:
		w.startTag(o.At, nil)
		w.WriteString(">")
		_ = xml.EscapeText(w, []byte(w.address))
		w.WriteString("</" + tree.Name(o.At).String() + ">")
	default:
		if i := slices.IndexFunc(w.document.Imports, func(i *Import) bool { return i.At == o.At }); i >= 0 {
			w.redirect(w.document.Imports[i])
		} else {
			w.element(o, nil)
		}
	}
}

func (w *publisher) redirect(i *Import) {
	location := ""
	if target := w.target(i); target != nil {
		location = w.locationOf(target)
	}
	switch {
	case i.Tag().URI == SchemaNamespace:
		w.element(i.Origin, map[string]string{"schemaLocation": location})
	case location != "":
		w.element(i.Origin, map[string]string{"location": location})
	}
}
