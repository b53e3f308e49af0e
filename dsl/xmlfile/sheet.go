package xmlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

const (
	xsltNamespace      = "http://www.w3.org/1999/XSL/Transform"
	functionsNamespace = "http://exslt.org/functions"
)

// unsafeNamespaces have extensions that evaluate text as XPath, write files, or show the processor's insides.
var unsafeNamespaces = []string{
	"http://exslt.org/dynamic", "http://icl.com/saxon", "http://www.jclark.com/xt", "http://xmlsoft.org/XSLT/",
	"http://xmlsoft.org/XSLT/namespace", "org.apache.xalan.xslt.extensions.Redirect", "http://xml.apache.org/xalan/redirect",
}

// expressionAttributes hold an expression or a pattern in an instruction. Any other may be an attribute value template.
var expressionAttributes = []string{"select", "test", "match", "use", "count", "from", "value"}

// Sheet is an XSLT stylesheet.
type Sheet struct {
	Set
	// Method is that of the output: xml, html or text.
	Method string
	// Params has its parameters. The key of one in a namespace is {uri}local.
	Params map[string]xmltree.Name
}

type sheetGatherer struct {
	*gatherer
	params  map[string]xmltree.Name
	methods map[string]method
}

// method is the output method that a file states itself or in what it includes, and the one that it imports.
type method struct{ own, imported string }

// ReadSheet gathers a stylesheet with all that it includes, imports and opens with document().
func ReadSheet(file string, read ReadFile) (*Sheet, error) {
	files, err := newGatherer(file, read)
	if err != nil {
		return nil, err
	}
	g := sheetGatherer{files, map[string]xmltree.Name{}, map[string]method{}}
	if err := g.sheet(g.Main); err != nil {
		return nil, err
	}
	m := g.methods[g.Main]
	sheet := &Sheet{Set: g.finish(), Method: cmp.Or(m.own, m.imported, "xml"), Params: g.params}
	if !slices.Contains([]string{"xml", "html", "text"}, sheet.Method) {
		return nil, fmt.Errorf("%s: the output method must be xml, html or text, not %.40q", g.Main, sheet.Method)
	}
	return sheet, nil
}

func (g *sheetGatherer) sheet(file string) error {
	if g.seen[file] {
		return nil
	}
	g.seen[file] = true
	tree, err := g.load(file)
	if err != nil {
		return err
	}
	root := tree.Name(0)
	whole := root.URI == xsltNamespace && (root.Local == "stylesheet" || root.Local == "transform")
	if _, simplified := tree.Attribute(0, xsltNamespace, "version"); !whole && !simplified {
		return fmt.Errorf("%s is not a stylesheet: its root must be stylesheet, in the namespace %s", file, xsltNamespace)
	}
	for at := 0; at < tree.Len() && err == nil; at++ {
		name, topLevel := tree.Name(at), whole && tree.Parent(at) == 0
		switch {
		case tree.Kind(at) != xmltree.Element:
		case topLevel && name.URI != xsltNamespace && name.URI != functionsNamespace:
			// It is data, for document('').
			at = tree.End(at) - 1
		default:
			if topLevel {
				g.declaration(file, tree, at)
			}
			err = g.element(file, tree, at)
		}
	}
	return err
}

func (g *sheetGatherer) declaration(file string, tree *xmltree.Node, at int) {
	switch tree.Name(at).Local {
	case "param":
		// The default namespace does not apply to such a name.
		if written, _ := tree.Attribute(at, "", "name"); !strings.Contains(written, ":") {
			g.params[written] = xmltree.Name{Local: written}
		} else if name, err := tree.Resolve(at, written); err == nil {
			g.params["{"+name.URI+"}"+name.Local] = name
		}
	case "output":
		own, _ := tree.Attribute(at, "", "method")
		g.noteMethod(file, method{own: own})
	}
}

func (g *sheetGatherer) noteMethod(file string, later method) {
	m := g.methods[file]
	g.methods[file] = method{cmp.Or(later.own, m.own), cmp.Or(later.imported, m.imported)}
}

func (g *sheetGatherer) element(file string, tree *xmltree.Node, at int) error {
	name := tree.Name(at)
	instruction := name.URI == xsltNamespace || name.URI == functionsNamespace
	if slices.Contains(unsafeNamespaces, name.URI) ||
		(instruction || name.URI == "http://exslt.org/common") && slices.Contains([]string{"document", "result-document", "script"}, name.Local) {
		return fmt.Errorf("%s: <%s> is not allowed: a stylesheet gives one result, and touches no file", file, name)
	}
	for i, end := at+1, tree.Content(at); i < end; i++ {
		// libxslt finds some attributes by their local names, whatever their namespaces.
		attribute, value := tree.Name(i).Local, tree.TextAt(i)
		var expressions []string
		switch {
		case instruction && attribute == "href" && (name.Local == "import" || name.Local == "include"):
			if err := g.module(file, value, name.Local == "import"); err != nil {
				return err
			}
		case instruction && slices.Contains(expressionAttributes, attribute):
			expressions = []string{value}
		default:
			expressions = holes(value)
		}
		for _, expression := range expressions {
			if err := g.expression(file, expression, tree, at); err != nil {
				return fmt.Errorf("%s: in the %s of <%s>: %s", file, attribute, name, strings.TrimPrefix(err.Error(), file+": "))
			}
		}
	}
	return nil
}

func (g *sheetGatherer) module(file, href string, imported bool) error {
	used, err := g.resolve(file, href)
	if err == nil {
		err = g.sheet(used)
	}
	m := g.methods[used]
	if imported {
		m = method{imported: cmp.Or(m.own, m.imported)}
	}
	g.noteMethod(file, m)
	return err
}

// holes returns the expressions of an attribute value template. One that is not closed runs to the end.
func holes(template string) (expressions []string) {
	start, quote := -1, byte(0)
	for i := 0; i < len(template); i++ {
		switch c := template[i]; {
		case start < 0 && strings.HasPrefix(template[i:], "{{"):
			i++
		case start < 0 && c == '{':
			start = i + 1
		case start < 0:
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '}':
			expressions, start = append(expressions, template[start:i]), -1
		}
	}
	if start >= 0 {
		expressions = append(expressions, template[start:])
	}
	return expressions
}

func (g *sheetGatherer) expression(file, text string, tree *xmltree.Node, at int) error {
	calls, err := xpath.Calls(text)
	if err != nil {
		return err
	}
	for _, call := range calls {
		prefix, local, prefixed := strings.Cut(call.Name, ":")
		switch {
		case call.Name == "document":
			err = g.document(file, call)
		case prefixed && local != "node-set" && (local == "evaluate" || unsafePrefix(prefix, tree, at)):
			err = fmt.Errorf("%s() is not allowed: what it does cannot be known when the stylesheet is checked", call.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unsafePrefix(prefix string, tree *xmltree.Node, at int) bool {
	namespaces := tree.Namespaces(at)
	i := slices.IndexFunc(namespaces, func(n xmltree.Namespace) bool { return n.Prefix == prefix })
	return i < 0 || slices.Contains(unsafeNamespaces, namespaces[i].URI)
}

func (g *sheetGatherer) document(file string, call xpath.Call) error {
	if len(call.Literals) != 1 || call.Literals[0] == nil {
		return fmt.Errorf("%s() must have one argument, a path in quotes or '', so that the file can be stored with the process", call.Name)
	}
	if *call.Literals[0] == "" {
		return nil
	}
	used, err := g.resolve(file, *call.Literals[0])
	if err == nil {
		_, err = g.load(used)
	}
	return err
}
