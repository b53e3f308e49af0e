package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// A failure is why a stylesheet cannot be used, and the fault for that. It is zero if it can be.
type failure struct {
	err   error
	fault string
}

func (c *checker) sheet(location string) failure {
	f, ok := c.sheets[location]
	if ok {
		return f
	}
	file, err := wsdl.Locate(".", location)
	if err == nil {
		_, err = c.ReadFile(file)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		f = failure{err, "xsltStylesheetNotFound"}
	} else if sheet, err := xmlfile.ReadSheet(file, c.ReadFile); err != nil {
		f = failure{err, languageFault}
	} else if err := undefinedIn(sheet); err != nil {
		f = failure{err, languageFault}
	}
	c.sheets[location] = f
	return f
}

// undefinedIn finds a template or a variable that a stylesheet uses and defines nowhere. Other processors do not
// compile such a stylesheet, but xsltproc notices only when it gets there. Names are compared without their prefixes.
func undefinedIn(sheet *xmlfile.Sheet) error {
	type named struct{ kind, name string }
	as := func(kind, name string) named {
		return named{kind, strings.TrimSpace(name[strings.IndexByte(name, ':')+1:])}
	}
	var used []named
	defined := map[named]bool{}
	for _, file := range slices.Sorted(maps.Keys(sheet.Texts)) {
		tree, err := xmltree.ParseText(sheet.Texts[file])
		if err != nil {
			return err
		}
		for at := range tree.Len() {
			if tree.Kind(at) != xmltree.Element || tree.Name(at).URI != document.XSLT {
				continue
			}
			switch name, _ := tree.Attribute(at, "", "name"); tree.Name(at).Local {
			case "template":
				defined[as("template", name)] = true
			case "variable", "param":
				defined[as("variable", name)] = true
			case "call-template":
				used = append(used, as("template", name))
			}
			for _, attribute := range []string{"select", "test"} {
				text, _ := tree.Attribute(at, "", attribute)
				if outline, err := xpath.Inspect(text); err == nil {
					for _, v := range outline.Variables {
						used = append(used, as("variable", v.Name))
					}
				}
			}
		}
	}
	if i := slices.IndexFunc(used, func(n named) bool { return !defined[n] }); i >= 0 {
		return fmt.Errorf("it defines no %s %.80q", used[i].kind, used[i].name)
	}
	return nil
}
