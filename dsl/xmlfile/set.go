// Package xmlfile gathers an XML Schema or an XSLT stylesheet with all the files that it uses, and refuses
// whatever could make a processor read or write anything else.
package xmlfile

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

const (
	xmlNamespace    = "http://www.w3.org/XML/1998/namespace"
	schemaNamespace = "http://www.w3.org/2001/XMLSchema"
	// maxFiles ends a chain of files that a symbolic link makes endless.
	maxFiles = 1000
)

// Set is a schema or a stylesheet with the files that it uses. It never changes.
type Set struct {
	// Main is the path of the first file. All paths are from the process's folder.
	Main string
	// Texts has each file in UTF-8, without its XML declaration but with its lines where they were. A
	// processor gets these, so it cannot decode a file into anything but what was checked.
	Texts map[string]string
	// Reach is how many folders above the process's a reference could lead, from whichever of the files it is resolved.
	Reach int
}

// ReadFile reads a file by its slash path from the process's folder.
type ReadFile func(path string) ([]byte, error)

type gatherer struct {
	Set
	read  ReadFile
	trees map[string]*xmltree.Node
	// seen has the files that have been searched for references.
	seen map[string]bool
	// highest is how far up the highest file is, and steepest how far up any one reference goes.
	highest, steepest int
}

func newGatherer(file string, read ReadFile) (*gatherer, error) {
	if file == "" || path.IsAbs(file) || strings.ContainsAny(file, `:\`) {
		return nil, notBeside(file)
	}
	if strings.ContainsAny(file, "%?#") {
		return nil, fmt.Errorf("the path %.80q cannot have %%, ? or #", file)
	}
	set := Set{Main: path.Clean(file), Texts: map[string]string{}}
	return &gatherer{Set: set, read: read, trees: map[string]*xmltree.Node{}, seen: map[string]bool{}}, nil
}

func notBeside(location string) error {
	return fmt.Errorf("%.80q is not a relative path, and nothing else is ever read or fetched: keep a copy beside the process, and refer to that", location)
}

var (
	declaration = regexp.MustCompile(`^\x{FEFF}?\s*(<\?xml\s[^>]*>)?`)
	// plainPath is what all processors read as the same path. disguised would change its meaning when unescaped.
	plainPath = regexp.MustCompile(`^[\w.~!$&'()*+,=@%/-]+$`)
	disguised = regexp.MustCompile(`(?i)//|%(2[35ef]|3[af]|5c|[01].)`)
)

// resolve returns the file that a reference in another names.
func (g *gatherer) resolve(from, reference string) (string, error) {
	if reference == "" || path.IsAbs(reference) || strings.ContainsAny(reference, `:\`) {
		return "", fmt.Errorf("%s: %w", from, notBeside(reference))
	}
	file, err := url.PathUnescape(reference)
	if err != nil || !plainPath.MatchString(reference) || disguised.MatchString(reference) {
		return "", fmt.Errorf("%s: %.80q is not a plain path: it can have no query or fragment, and a space or a letter outside ASCII is escaped as in a URL (%%20)", from, reference)
	}
	g.steepest = max(g.steepest, strings.Count(path.Clean(file)+"/", "../"))
	return path.Join(path.Dir(from), file), nil
}

// load reads a file of any kind.
func (g *gatherer) load(file string) (*xmltree.Node, error) {
	if tree := g.trees[file]; tree != nil {
		return tree, nil
	}
	if len(g.trees) == maxFiles {
		return nil, fmt.Errorf("%s uses more than %d files", g.Main, maxFiles)
	}
	data, err := g.read(file)
	if err != nil {
		return nil, err
	}
	tree, err := xmltree.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for at := range tree.Len() {
		switch name := tree.Name(at); {
		case name.URI == xmlNamespace && name.Local == "base":
			return nil, fmt.Errorf("%s: xml:base is not allowed, as it changes where files are looked for", file)
		case strings.HasPrefix(name.URI, "http://www.w3.org/") && strings.HasSuffix(name.URI, "/XInclude"):
			return nil, fmt.Errorf("%s: XInclude (%s) is not allowed", file, name)
		}
	}
	text, _ := xmltree.Decode(data) // it has just been parsed
	prolog := declaration.FindString(text)
	g.trees[file], g.Texts[file] = tree, strings.Repeat("\n", strings.Count(prolog, "\n"))+text[len(prolog):]
	g.highest = max(g.highest, strings.Count(file, "../"))
	return tree, nil
}

func (g *gatherer) finish() Set {
	g.Reach = g.highest + g.steepest
	return g.Set
}

// ReadSchema gathers an XML Schema with all that it includes, imports and redefines.
func ReadSchema(file string, read ReadFile) (*Set, error) {
	g, err := newGatherer(file, read)
	if err == nil {
		err = g.schema(g.Main)
	}
	if err != nil {
		return nil, err
	}
	return new(g.finish()), nil
}

func (g *gatherer) schema(file string) error {
	if g.seen[file] {
		return nil
	}
	g.seen[file] = true
	tree, err := g.load(file)
	if err != nil {
		return err
	}
	if root := tree.Name(0); root.URI != schemaNamespace || root.Local != "schema" {
		return fmt.Errorf("%s is not an XML Schema: its root must be schema, in the namespace %s", file, schemaNamespace)
	}
	for at := range tree.Len() {
		// libxml2 finds the attribute by its local name, whatever its namespace.
		if tree.Kind(at) != xmltree.Attribute || tree.Name(at).Local != "schemaLocation" || tree.Parent(tree.Parent(at)) != 0 ||
			tree.Name(tree.Parent(at)).Local == "annotation" {
			continue
		}
		used, err := g.resolve(file, tree.TextAt(at))
		if err == nil {
			err = g.schema(used)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
