package dsl

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// The schema library knows documents by URL. The process's folder is given one that lies under
// stand-in folders, so that a reference which starts with ../ still says how far up it goes.
const (
	schemaScheme   = "segno"
	standInFolder  = "/~"
	standInFolders = 32
)

// schemaParts bounds the subschemas of a process, because the library compiles them in quadratic time.
const schemaParts = 25_000

var processFolder = strings.Repeat(standInFolder, standInFolders)

// schemaReader compiles the schemas of one process, and is the only way in which they reach a file.
type schemaReader struct {
	*compiler
	library       *jsonschema.Compiler
	inline, parts int
	xsds          map[string]*Schema
	documents     map[string]json.RawMessage
}

func newSchemaReader(c *compiler) *schemaReader {
	r := &schemaReader{compiler: c, library: jsonschema.NewCompiler(), xsds: map[string]*Schema{}, documents: map[string]json.RawMessage{}}
	r.library.UseLoader(r)
	return r
}

func schemaURL(file string) string {
	return (&url.URL{Scheme: schemaScheme, Path: path.Join(processFolder, file)}).String()
}

// inlineURL is that of the latest schema written in the process itself.
func (r *schemaReader) inlineURL() string { return fmt.Sprintf("%s/?%d", schemaURL(""), r.inline) }

// admit counts a document against schemaParts.
func (r *schemaReader) admit(document any) error {
	if r.parts += partsOf(document); r.parts > schemaParts {
		return fmt.Errorf("the process's schemas are too large: the limit is %d subschemas in all", schemaParts)
	}
	return nil
}

// partsOf counts what could be a subschema.
func partsOf(document any) (parts int) {
	switch v := document.(type) {
	case bool:
		parts++
	case []any:
		for _, item := range v {
			parts += partsOf(item)
		}
	case map[string]any:
		parts++
		for _, value := range v {
			parts += partsOf(value)
		}
	}
	return parts
}

// read returns nil if n is absent or has an error.
func (r *schemaReader) read(n *source.Node) *Schema {
	if n == nil {
		return nil
	}
	if isXSD(n) {
		return r.readXSD(n)
	}
	compiled, err := r.compile(n)
	if err == nil {
		return &Schema{compiled: compiled, Document: r.written(n)}
	}
	if failure, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](failure.Err); ok {
			err = fmt.Errorf("it is not a valid JSON Schema: %s", summary(invalid, "schema", nil))
		}
	}
	r.errorf(n.Pos, "the schema cannot be used: %s", strings.NewReplacer(r.inlineURL(), "", schemaURL("")+"/", "").Replace(err.Error()))
	return nil
}

func isXSD(n *source.Node) bool {
	return n != nil && n.Kind == source.Text && strings.EqualFold(path.Ext(n.Text), ".xsd")
}

func (r *schemaReader) compile(n *source.Node) (*jsonschema.Schema, error) {
	if n.Kind != source.Text {
		document, err := nodeAsJSON(n)
		if err != nil {
			return nil, err
		}
		r.inline++
		location := r.inlineURL()
		if err := r.admit(document); err != nil {
			return nil, err
		}
		if err := r.library.AddResource(location, document); err != nil {
			return nil, err
		}
		return r.library.Compile(location)
	}
	file, fragment, _ := strings.Cut(n.Text, "#")
	if file == "" || path.IsAbs(file) || strings.Contains(file, ":") {
		return nil, notBeside(n.Text)
	}
	return r.library.Compile(schemaURL(file) + "#" + fragment)
}

func notBeside(location string) error {
	return fmt.Errorf("%q is not a path from the process's folder, and nothing else is ever read or fetched", shorten(location))
}

// Load reads a schema file for the library.
func (r *schemaReader) Load(location string) (any, error) {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != schemaScheme || u.Host != "" || !strings.HasPrefix(u.Path, standInFolder+"/") {
		return nil, notBeside(strings.TrimPrefix(location, schemaScheme+"://"))
	}
	file, up := u.Path, standInFolders
	for ; up > 0 && strings.HasPrefix(file, standInFolder+"/"); up-- {
		file = file[len(standInFolder):]
	}
	file = path.Clean(strings.Repeat("../", up) + "." + file)

	document, err := r.document(file)
	if err != nil {
		return nil, err
	}
	return document, r.admit(document)
}

func (r *schemaReader) document(file string) (any, error) {
	data, err := r.readFile(file)
	if err != nil {
		return nil, err
	}
	if extension := strings.ToLower(path.Ext(file)); extension == ".yaml" || extension == ".yml" {
		f := source.Read(file, data, r.options.Limits)
		if err := f.Err(); err != nil {
			return nil, err
		}
		r.documents[file] = appendInOrder(nil, f.Root)
		return nodeAsJSON(f.Root)
	}
	value, err := expr.ParseJSON(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not JSON: %w", file, err)
	}
	r.documents[file], _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return asJSON(value), err
}

// readFile reads a file once, and makes it part of the version.
func (c *compiler) readFile(file string) ([]byte, error) {
	if data, ok := c.process.Files[file]; ok {
		return data, nil
	}
	if c.options.ReadFile == nil {
		return nil, fmt.Errorf("the file %s cannot be read, because the process was not loaded from a folder", file)
	}
	data, err := c.options.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the file %s does not exist", file)
	}
	if err != nil {
		return nil, fmt.Errorf("the file %s cannot be read: %w", file, err)
	}
	c.process.Files[file] = data
	return data, nil
}

// nodeAsJSON takes YAML as it is: a schema has no expressions.
func nodeAsJSON(n *source.Node) (value any, err error) {
	switch n.Kind {
	case source.Null:
		return nil, nil
	case source.Bool:
		return isTrue(n), nil
	case source.Number:
		number, ok := expr.ParseNumber(n.Text)
		if !ok {
			return nil, fmt.Errorf("the number %s is out of range", shorten(n.Text))
		}
		return asJSON(number), nil
	case source.List:
		items := make([]any, len(n.Items))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = nodeAsJSON(n.Items[i])
		}
		return items, err
	case source.Map:
		entries := make(map[string]any, len(n.Entries))
		for i := 0; i < len(n.Entries) && err == nil; i++ {
			entries[n.Entries[i].Key.Text], err = nodeAsJSON(n.Entries[i].Value)
		}
		return entries, err
	}
	return n.Text, nil
}
