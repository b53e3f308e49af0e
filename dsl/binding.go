package dsl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Binding says where a partner is.
type Binding struct {
	Pos source.Pos
	// Settings are those of its kind: an *HTTPBinding, a MockBinding and so on.
	Settings any
	// Concurrency is the most calls in flight at once, or 0 for the engine's default.
	Concurrency int
	// FileVariables has the X of each ${env.X} in its bindings file. They are secrets even where their own
	// binding or source is never set up.
	FileVariables []string
}

// BindingsFile is a bindings.yaml.
type BindingsFile struct {
	Partners map[string]*Binding
	Sources  []*Source
	People   []*Person
}

// connector is a kind of binding or of source. The parser and the editors' schema both go by it.
type connector struct {
	// name is the key that chooses the kind.
	name string
	// keys has the JSON Schema of each key, name too.
	keys object
	// read returns the settings. The map has been checked for unknown keys. c is as for ReadBinding.
	read func(f *source.File, n *source.Node, c *expr.Context) any
}

var (
	bindingKinds = []connector{httpBinding, mockBinding, execBinding, fileBinding, natsBinding, processBinding, publishBinding, soapBinding}
	bindingKeys  = object{"concurrency": object{"type": "integer", "minimum": 1, "description": "The most calls in flight at once (64)."}}
)

// ParseBindings reads a bindings.yaml. The error is a source.Errors.
func ParseBindings(name string, data []byte, limits source.Limits) (*BindingsFile, error) {
	f := source.Read(name, data, limits)
	file := &BindingsFile{Partners: map[string]*Binding{}}
	if f.Root != nil && f.Fields(f.Root, "a bindings file", "namespaces", "partners", "sources", "people") {
		context := &expr.Context{Namespaces: f.Namespaces(bindingEntries(f, f.Root.Get("namespaces"), "namespaces", "a prefix to its URI"))}
		for _, entry := range bindingEntries(f, f.Root.Get("partners"), "partners", "a partner's name to its binding") {
			if entry.Value.Kind == source.Null {
				f.Errorf(entry.Key.Pos, "the partner %q needs a binding, such as {http: URL} or {mock: ANSWERS}", entry.Key.Text)
			}
			file.Partners[entry.Key.Text] = ReadBinding(f, entry.Value, context)
		}
		file.Sources = readSources(f, f.Root.Get("sources"))
		file.People = readPeople(f, f.Root.Get("people"))
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	variables := appendVariables(nil, f.Root)
	for _, b := range file.Partners {
		b.FileVariables = variables
	}
	return file, nil
}

// ReadBinding reads one binding, and records its errors in f. It returns nil if n is absent or empty, or
// is no kind of binding. c gives the language, namespaces and zone of its expressions, and may be nil.
func ReadBinding(f *source.File, n *source.Node, c *expr.Context) *Binding {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	if n.Kind != source.Map {
		f.Errorf(n.Pos, "a binding must be a map, such as {http: URL} or {mock: ANSWERS}, not %s", n.Kind)
		return nil
	}
	if portType := n.Get("portType"); portType != nil {
		f.Errorf(portType.Pos, "portType belongs to the partner in the process's own file, and stays when another binding is given")
		return nil
	}
	kind := chooseConnector(f, n, "binding", bindingKinds, bindingKeys)
	if kind == nil {
		return nil
	}
	b := &Binding{Pos: n.Pos, Settings: kind.read(f, n, c)}
	if limit := n.Get("concurrency"); limit != nil {
		var err error
		if b.Concurrency, err = strconv.Atoi(limit.Text); err != nil || limit.Kind != source.Number || b.Concurrency < 1 {
			f.Errorf(limit.Pos, "concurrency must be a whole number, 1 or more")
		}
	}
	return b
}

// chooseConnector returns the one kind whose name a map has, and reports the keys that it does not take.
func chooseConnector(f *source.File, n *source.Node, what string, kinds []connector, shared object) *connector {
	var chosen *connector
	var names []string
	allKeys := maps.Clone(shared)
	for i, kind := range kinds {
		names = append(names, kind.name)
		maps.Copy(allKeys, kind.keys)
		switch {
		case n.Get(kind.name) == nil:
		case chosen != nil:
			f.Errorf(n.Pos, "a %s has either %s or %s, not both", what, chosen.name, kind.name)
			return nil
		default:
			chosen = &kinds[i]
		}
	}
	if chosen != nil {
		f.Fields(n, "this "+chosen.name+" "+what, slices.Concat(slices.Sorted(maps.Keys(chosen.keys)), slices.Sorted(maps.Keys(shared)))...)
		return chosen
	}
	before := f.Reports()
	if f.Fields(n, "a "+what, slices.Sorted(maps.Keys(allKeys))...); f.Reports() == before {
		f.Errorf(n.Pos, "a %s needs one of %s", what, strings.Join(names, ", "))
	}
	return nil
}

// BindingSchema returns the JSON Schema of one binding. It has no references, so it can be embedded anywhere.
func BindingSchema() map[string]any { return bindingSchema(nil) }

// partnerSchema is that of a partner in a process: a binding, a port type, or both.
func partnerSchema() object {
	own := object{"portType": object{"type": "string", "description": "The WSDL port type that the partner offers."}}
	alone := object{"type": "object", "required": []any{"portType"}, "additionalProperties": false, "properties": own}
	return object{"anyOf": []any{bindingSchema(own), alone}}
}

func bindingSchema(further object) object {
	var kinds []any
	for _, kind := range bindingKinds {
		properties := maps.Clone(kind.keys)
		maps.Copy(properties, bindingKeys)
		maps.Copy(properties, further)
		kinds = append(kinds, object{"required": []any{kind.name}, "additionalProperties": false, "properties": properties})
	}
	return object{"type": "object", "description": "Where a partner is.", "oneOf": kinds}
}

// bindingEntries returns the entries of a map that may be absent or empty.
func bindingEntries(f *source.File, n *source.Node, key, fromTo string) []source.Entry {
	if n == nil {
		return nil
	}
	if n.Kind != source.Map && n.Kind != source.Null {
		f.Errorf(n.Pos, "%s must be a map from %s, not %s", key, fromTo, n.Kind)
	}
	return n.Entries
}
