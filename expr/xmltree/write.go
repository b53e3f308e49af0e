package xmltree

import "strings"

// A reader would change a carriage return anywhere, and a tab or line feed in an attribute, if it stood as it is.
var (
	textEscapes      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;",
		`"`, "&quot;", "\n", "&#10;", "\t", "&#9;")
)

// String returns the element as XML that stands alone, and that ParseText reads back as the same tree.
func (n *Node) String() string {
	var w strings.Builder
	w.Grow(n.Size())
	n.write(&w, 0)
	return w.String()
}

// MarshalText returns the same XML as String.
func (n *Node) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// Size returns the length of String before any character is escaped, without writing it.
func (n *Node) Size() int {
	size := 0
	for at := range n.parts {
		p := &n.parts[at]
		name := p.name.length()
		size += name + len(p.data)
		switch p.kind {
		case Element:
			size += len("</>")
			if n.Content(at) < n.End(at) {
				size += len("<>") + name
			}
			for _, ns := range n.declarations(at) {
				size += len(` =""`) + ns.attribute().length() + len(ns.URI)
			}
		case Attribute:
			size += len(` =""`)
		case Comment:
			size += len("<!---->")
		case Instruction:
			size += len("<??>") + min(1, len(p.data))
		}
	}
	return size
}

func (n Name) length() int { return len(n.Prefix) + min(1, len(n.Prefix)) + len(n.Local) }

func (ns Namespace) attribute() Name {
	if ns.Prefix == "" {
		return Name{Local: "xmlns"}
	}
	return Name{Prefix: "xmlns", Local: ns.Prefix}
}

func (n *Node) write(w *strings.Builder, at int) {
	switch p := &n.parts[at]; p.kind {
	case Element:
		n.writeElement(w, at)
	case Text:
		_, _ = textEscapes.WriteString(w, p.data)
	case Comment:
		w.WriteString("<!--" + p.data + "-->")
	case Instruction:
		w.WriteString("<?" + p.name.Local)
		if p.data != "" {
			w.WriteString(" " + p.data)
		}
		w.WriteString("?>")
	}
}

func (n *Node) writeElement(w *strings.Builder, at int) {
	w.WriteByte('<')
	writeName(w, n.Name(at))
	for _, ns := range n.declarations(at) {
		writeAttribute(w, ns.attribute(), ns.URI)
	}
	content, end := n.Content(at), n.End(at)
	for i := at + 1; i < content; i++ {
		writeAttribute(w, n.Name(i), n.parts[i].data)
	}
	if content == end {
		w.WriteString("/>")
		return
	}
	w.WriteByte('>')
	for i := content; i < end; i = n.End(i) {
		n.write(w, i)
	}
	w.WriteString("</")
	writeName(w, n.Name(at))
	w.WriteByte('>')
}

func writeName(w *strings.Builder, name Name) {
	if name.Prefix != "" {
		w.WriteString(name.Prefix)
		w.WriteByte(':')
	}
	w.WriteString(name.Local)
}

func writeAttribute(w *strings.Builder, name Name, value string) {
	w.WriteByte(' ')
	writeName(w, name)
	w.WriteString(`="`)
	_, _ = attributeEscapes.WriteString(w, value)
	w.WriteByte('"')
}
