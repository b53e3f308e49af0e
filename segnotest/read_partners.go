package segnotest

import (
	"slices"
	"strings"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// partners reads the stand-ins' answers: under PARTNER.OP, or under PARTNER and then OP as a mock binding has them.
func (r *reader) partners(n *source.Node) map[string]script {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	if n.Kind != source.Map {
		r.Errorf(n.Pos, "partners must be a map from PARTNER.OP to its answers, not %s", describe(n))
	}
	scripts := map[string]script{}
	for _, entry := range n.Entries {
		name := entry.Key.Text
		switch {
		case strings.Contains(name, "."):
			r.script(scripts, name, entry)
		case entry.Value.Kind == source.Map && entry.Value.Get("fault") == nil && entry.Value.Get("reply") == nil:
			for _, operation := range entry.Value.Entries {
				r.script(scripts, name+"."+operation.Key.Text, operation)
			}
		default:
			r.unknown(entry.Key.Pos, "answers go under PARTNER.OP, not under", name, r.invoked)
		}
	}
	return scripts
}

func (r *reader) script(scripts map[string]script, name string, entry source.Entry) {
	if _, twice := scripts[name]; twice {
		r.Errorf(entry.Key.Pos, "the answers of %s are given twice", name)
	}
	r.checkStoodIn(entry.Key.Pos, name)
	context := r.contextFor(entry.Value, func(variable string) bool { return variable == "message" })
	scripts[name] = script{pos: entry.Key.Pos, written: entry.Value, answers: dsl.ReadAnswers(r.File, entry.Value, context)}
}

// checkStoodIn lets pass an operation that is not invoked, as tests may share their answers and always may
// ask for a call that is missing, unless it looks like a misspelling.
func (r *reader) checkStoodIn(pos source.Pos, name string) {
	if _, invoked := slices.BinarySearch(r.invoked, name); invoked || r.process == nil {
		return
	}
	partner, operation, _ := strings.Cut(name, ".")
	var declared bool
	var operations []string
	for _, p := range r.processes {
		if own := p.Partners[partner]; own != nil {
			declared, operations = true, append(operations, own.Operations...)
		}
	}
	if !declared || operation == "" {
		r.checkInvoked(pos, name)
		return
	}
	if nearest, ok := r.nearest(operation, operations); ok {
		r.Errorf(pos, "the process never invokes %s; did you mean %s?", quote(name), quote(partner+"."+nearest))
	}
}
