package dsl

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

var (
	// joinNames is indexed by FlowJoin.
	joinNames    = []string{"all", "any", "race"}
	onFaultNames = []string{"propagate", "suspend"}
)

func (r *resolver) suspendsOnFault(a *Activity, f *fields) bool {
	if f.has("onFault") {
		return onFaultNames[r.word(f, "onFault", onFaultNames...)] == "suspend"
	}
	return a.Parent != nil && a.Parent.SuspendOnFault
}

// uses takes the paths, which a Library follows.
func (r *resolver) uses(n *source.Node) {
	before := r.file.Reports()
	for _, file := range r.names(n, "a file under uses") {
		if path.IsAbs(file.Text) || strings.Contains(file.Text, ":") {
			r.errorf(file.Pos, "%v", notBeside(file.Text))
			continue
		}
		r.process.Uses = append(r.process.Uses, Use{Path: path.Clean(file.Text), Pos: file.Pos})
	}
	r.usesBroken = r.file.Reports() > before || r.lost.words["uses"]
}

func (r *resolver) send(k *Send, f *fields) {
	k.Partner, k.Operation = r.endpoint(f)
	k.Signature = r.invoked(k.Partner, k.Operation, f)
	k.With, k.At = r.value(f.get("with")), r.address(f.get("at"))
	k.Timeout = cmp.Or(r.duration(f.get("timeout"), "timeout"), defaultTimeout)
	k.Correlations = r.correlations(f.get("correlate"), messageKind(k.Partner, k.Operation), Join, false)
}

func (r *resolver) call(k *Call, f *fields) {
	k.Process, k.With, k.Into = r.name(f.head(), "a process"), r.value(f.get("with")), intoName(f)
	k.Timeout, k.Retry = r.duration(f.get("timeout"), "timeout"), r.retry(f, nil)
	if !k.Detach {
		return
	}
	if !k.Peer {
		r.errorf(f.pos("detach"), "detach needs autonomy: peer: a child ends with its caller, so it is always waited for").
			Suggestion = "add autonomy: peer"
	}
	for _, key := range []string{"timeout", "retry"} {
		if f.has(key) {
			r.errorf(f.pos(key), "%s cannot stand on a call with detach: true, which does not wait for the outcome", key)
		}
	}
}

func (r *resolver) task(k *Task, f *fields) {
	k.Name, k.With, k.Into = r.name(f.head(), "a task"), r.value(f.get("with")), intoName(f)
	k.Candidates, k.Exclude = r.people(f, "candidates"), r.people(f, "exclude")
	k.Timeout = r.duration(f.get("timeout"), "timeout")
	if n := f.get("escalate"); n != nil {
		e := r.fields(&source.Node{Kind: source.Map, Pos: f.pos("escalate"), Entries: n.Entries}, escalateForm)
		k.Escalate = &Escalation{After: r.duration(e.get("after"), "after"), To: r.people(e, "to")}
	}
	if n := f.get("schema"); isXSD(n) {
		r.errorf(n.Pos, "the schema of a task must be a JSON Schema, not an XSD: a person's data is JSON")
	} else {
		k.Schema = r.schemas.read(n)
	}
}

// people compiles the name, or the list of names, under key.
func (r *resolver) people(f *fields, key string) *expr.Template {
	n := f.get(key)
	if n != nil && n.Kind == source.List && len(n.Items) == 0 && key != "exclude" {
		r.errorf(f.pos(key), "%s cannot be an empty list: it needs the name of at least one person or group", key)
	}
	isNoName := func(v expr.Value) bool {
		name, _ := v.(string)
		return strings.TrimSpace(name) == ""
	}
	return r.checked(n, func(v expr.Value) (expr.Value, bool) {
		names, isList := v.([]any)
		if !isList {
			names = []any{v}
		}
		i := slices.IndexFunc(names, isNoName)
		if i >= 0 {
			r.errorf(n.Pos, "%s must be %s, and %s is no name", key, somePeople.wants, shorten(cmp.Or(expr.Text(names[i]), `""`))).
				Suggestion = "a name is text: put one that looks like a number in quotes"
		}
		return v, i < 0
	})
}

// supplyTask declares task in a handler of a task.
func (r *resolver) supplyTask(a *Activity, s *Scope) {
	if slot, taken := s.Slots["task"]; taken {
		r.errorf(s.Variables[slot].Pos, "into: task would hide task, which in the handlers of a task is its {id, url}").Suggestion = "choose another name"
		return
	}
	r.declare(s, &Variable{Name: "task", Pos: a.Pos}, supplied)
}
