package dsl

import (
	"slices"
	"strconv"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Binding says where a partner is. It has either HTTP or Mock.
type Binding struct {
	Pos source.Pos
	// HTTP is the base URL. It and the values of Headers are as written: SplitEnv finds their ${env.X}.
	HTTP    string
	Headers map[string]string
	// Faults names the fault for an HTTP status.
	Faults map[int]string
	// Concurrency is the most calls in flight at once, or 0 for the engine's default.
	Concurrency int
	// Mock has the answers by operation. It is not nil if the partner is a mock.
	Mock map[string][]Answer
}

// The keys that are set aside for other kinds of binding, and are refused by name.
var (
	reservedBindingKinds   = []string{"soap", "exec", "nats", "file", "process"}
	reservedBindingOptions = []string{"operations", "encoding", "allow"}
	reservedBindingsKeys   = []string{"sources", "people"}
)

// ParseBindings reads a bindings.yaml, and returns its bindings by partner. The error is a source.Errors.
func ParseBindings(name string, data []byte, limits source.Limits) (map[string]*Binding, error) {
	f := source.Read(name, data, limits)
	bindings := map[string]*Binding{}
	if f.Root != nil && f.Fields(withoutReservedKeys(f, f.Root, reservedBindingsKeys), "a bindings file", "partners") {
		for _, entry := range bindingEntries(f, f.Root.Get("partners"), "partners", "a partner's name to its binding") {
			if entry.Value.Kind == source.Null {
				f.Errorf(entry.Key.Pos, "the partner %q needs a binding: {http: URL} or {mock: ANSWERS}", entry.Key.Text)
			}
			bindings[entry.Key.Text] = ReadBinding(f, entry.Value, nil)
		}
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return bindings, nil
}

// ReadBinding reads one binding, and records its errors in f. It returns nil if n is absent or empty, or
// is no kind of binding. c gives the language, namespaces and zone of a mock's answers, and may be nil.
func ReadBinding(f *source.File, n *source.Node, c *expr.Context) *Binding {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	if n.Kind != source.Map {
		f.Errorf(n.Pos, "a binding must be a map, {http: URL} or {mock: ANSWERS}, not %s", n.Kind)
		return nil
	}
	http, mock := n.Get("http"), n.Get("mock")
	b := &Binding{Pos: n.Pos}
	switch {
	case http != nil && mock != nil:
		f.Errorf(n.Pos, "a binding has either http or mock, not both")
		return nil
	case http != nil:
		f.Fields(withoutReservedKeys(f, n, slices.Concat(reservedBindingKinds, reservedBindingOptions)),
			"an http binding", "http", "headers", "faults", "concurrency")
		b.HTTP = readBindingURL(f, http)
		b.Headers = readBindingHeaders(f, n.Get("headers"))
		b.Faults = readBindingFaults(f, n.Get("faults"))
	case mock != nil:
		f.Fields(n, "a mock binding", "mock", "concurrency")
		b.Mock = map[string][]Answer{}
		for _, entry := range bindingEntries(f, mock, "mock", "an operation to its answers") {
			b.Mock[entry.Key.Text] = ReadAnswers(f, entry.Value, c)
		}
	default:
		reportBindingWithoutKind(f, n)
		return nil
	}
	if limit := n.Get("concurrency"); limit != nil {
		var err error
		if b.Concurrency, err = strconv.Atoi(limit.Text); err != nil || limit.Kind != source.Number || b.Concurrency < 1 {
			f.Errorf(limit.Pos, "concurrency must be a whole number, 1 or more")
		}
	}
	return b
}

func reportBindingWithoutKind(f *source.File, n *source.Node) {
	for _, entry := range n.Entries {
		if slices.Contains(reservedBindingKinds, entry.Key.Text) {
			f.Errorf(entry.Key.Pos, "the %s binding is not supported by this version, which has http and mock", entry.Key.Text)
			return
		}
	}
	before := f.Reports()
	f.Fields(withoutReservedKeys(f, n, reservedBindingOptions), "a binding", "http", "mock", "headers", "faults", "concurrency")
	if f.Reports() == before {
		f.Errorf(n.Pos, "a binding needs http or mock")
	}
}

// withoutReservedKeys reports the reserved keys of a map, and returns the rest of it.
func withoutReservedKeys(f *source.File, n *source.Node, reserved []string) *source.Node {
	rest := *n
	rest.Entries = nil
	for _, entry := range n.Entries {
		if slices.Contains(reserved, entry.Key.Text) {
			f.Errorf(entry.Key.Pos, "%q is not supported by this version", entry.Key.Text)
		} else {
			rest.Entries = append(rest.Entries, entry)
		}
	}
	return &rest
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
