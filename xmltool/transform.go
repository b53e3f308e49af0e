package xmltool

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// driverFile is the stylesheet that xsltproc is given. It imports the real one, has the output in UTF-8, and
// holds the parameters, which as arguments would be limited in length and seen by every user of the machine.
// It also keeps xsltproc from following an xml-stylesheet instruction in the real one.
const driverFile = ".segno-driver.xsl"

// nodesFile has the parameters that are node-sets: an element for each, and in that one around each of its nodes.
const nodesFile = ".segno-nodes.xml"

func transformation(sheet *xmlfile.Sheet, params map[string]any) (job, error) {
	var driver, texts, sets strings.Builder
	fmt.Fprintf(&driver, `<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><import href="%s"/>`, escape(url.PathEscape(path.Base(sheet.Main))))
	fmt.Fprintf(&driver, `<output method="%s" encoding="UTF-8" omit-xml-declaration="yes"/>`, sheet.Method)
	for i, name := range slices.Sorted(maps.Keys(params)) {
		var text string
		if nodes, ok := params[name].([]any); ok {
			fmt.Fprintf(&sets, `<set n="%d">%s</set>`, i, wrapNodes(nodes))
		} else {
			text = expr.Text(params[name])
		}
		if strings.ContainsFunc(text, func(r rune) bool { return !xmltree.IsCharacter(r) }) {
			return job{}, fmt.Errorf("the parameter %.40q has a character that XML cannot hold", name)
		}
		fmt.Fprintf(&texts, `<text is="%s"/>`, escape(text))
		value := fmt.Sprintf("document('')/*/*[last()]/*[%d]/@is", i+1)
		switch params[name].(type) {
		case string:
			value = "string(" + value + ")"
		case []any:
			value = fmt.Sprintf("document('%s')/*/*[@n=%d]/*/node()", nodesFile, i)
		case bool:
			value = text + "()"
		default:
			value = "number(" + value + ")"
		}
		// Any other name would override a variable, or be of no use.
		if param, ok := sheet.Params[name]; ok && param.URI == "" {
			fmt.Fprintf(&driver, `<param name="%s" select="%s"/>`, escape(name), value)
		} else if ok {
			fmt.Fprintf(&driver, `<param xmlns:p="%s" name="p:%s" select="%s"/>`, escape(param.URI), param.Local, value)
		}
	}
	fmt.Fprintf(&driver, `<texts xmlns="urn:segno:parameters">%s</texts></stylesheet>`, &texts)
	file := path.Join(path.Dir(sheet.Main), driverFile)
	extra := map[string]string{file: driver.String()}
	if sets.Len() > 0 {
		extra[path.Join(path.Dir(sheet.Main), nodesFile)] = "<sets>" + sets.String() + "</sets>"
	}
	return job{
		program: xsltproc, files: &sheet.Set, extra: extra,
		args: []string{"--nonet", "--nowrite", "--nomkdir", "--novalid", "--huge", place(&sheet.Set, file)},
	}, nil
}

func wrapNodes(nodes []any) string {
	var wrapped strings.Builder
	for _, node := range nodes {
		if element, ok := node.(*xmltree.Node); ok {
			fmt.Fprintf(&wrapped, "<node>%s</node>", element)
		} else {
			fmt.Fprintf(&wrapped, "<node>%s</node>", escape(expr.Text(node)))
		}
	}
	return wrapped.String()
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

// CheckSheet returns an error if the stylesheet is broken, or xsltproc is missing.
func (p Programs) CheckSheet(sheet *xmlfile.Sheet) error {
	j, err := transformation(sheet, nil)
	if err != nil {
		return err
	}
	o, err := p.run(context.Background(), j)
	// A misspelt instruction is only a warning to xsltproc, which then leaves it out.
	if err == nil && (o.status != 0 || strings.Contains(o.complaints, "unknown xsl:")) {
		return o.failure(j)
	}
	return err
}

// doctype is what doctype-system and doctype-public put before the result. An XML value has no such thing.
var doctype = regexp.MustCompile(`^((?s:\s|<!--.*?-->|<\?.*?\?>)*)<!DOCTYPE\s(?:[^>"'\[]|"[^"]*"|'[^']*')*>`)

// Transform implements Tools.
func (p Programs) Transform(ctx context.Context, sheet *xmlfile.Sheet, source *xmltree.Node, params map[string]any, limit int) (expr.Value, error) {
	j, err := transformation(sheet, params)
	if err != nil {
		return nil, err
	}
	j.args, j.input, j.limit = append(j.args, "-"), source.String(), limit
	o, err := p.run(ctx, j)
	switch {
	case err != nil:
		return nil, err
	case o.status != 0:
		return nil, o.failure(j)
	case sheet.Method != "xml":
		return strings.ToValidUTF8(string(o.output), "\uFFFD"), nil
	}
	result, err := xmltree.ParseText(doctype.ReplaceAllString(string(o.output), "$1"))
	if err != nil {
		return nil, fmt.Errorf(`the result is not one XML element (for text, write <xsl:output method="text"/>): %w`, err)
	}
	return result, nil
}
