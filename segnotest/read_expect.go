package segnotest

import (
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
)

var (
	statuses = []segno.Status{
		segno.Running, segno.Waiting, segno.Suspended, segno.Completed, segno.Faulted, segno.Exited, segno.Cancelled, segno.Terminated,
	}
	unconsumedFates = []segno.Fate{segno.Held, segno.Dead, segno.Refused, segno.Ignored}
	instanceKeys    = []string{"status", "output", "fault", "elapsed"}
	expectKeys      = slices.Concat(instanceKeys, []string{"instances", "calls", "replies", "unconsumed", "tasks", "milestones", "decisions", "uncaught"})
)

// expectation is an expect. In it and its parts, what is nil or "" was omitted and is not checked.
type expectation struct {
	located
	only                         *instancePattern
	instances                    *listPattern[*instancePattern]
	calls, replies, unconsumed   *listPattern[*messagePattern]
	tasks, milestones, decisions *listPattern[*factPattern]
	uncaught                     *listPattern[*factPattern]
}

func (*expectation) checks() bool { return true }

type listPattern[Item any] struct {
	pos   source.Pos
	items []Item
}

type instancePattern struct {
	pos, statusPos  source.Pos
	status          segno.Status
	process         string
	output, elapsed *value
	fault           *faultPattern
}

// faultPattern with no name means no fault.
type faultPattern struct {
	pos           source.Pos
	name          string
	message, data *value
}

// messagePattern is an item of calls, replies or unconsumed.
type messagePattern struct {
	pos   source.Pos
	to    string
	with  *value
	fault *faultPattern
	fate  segno.Fate
}

func (r *reader) expectation(n *source.Node) *expectation {
	e := &expectation{located: located{n.Pos}}
	if n.Kind == source.Null || n.Kind == source.Map && len(n.Entries) == 0 {
		r.Errorf(n.Pos, "expect is empty, so it could never fail").Suggestion = "say what must hold, as in expect: {status: completed}"
		return e
	}
	if !r.Fields(n, "expect", expectKeys...) {
		return e
	}
	if i := slices.IndexFunc(n.Entries, func(entry source.Entry) bool { return slices.Contains(instanceKeys, entry.Key.Text) }); i >= 0 {
		e.only = r.instanceFields(n)
		e.only.pos = n.Entries[i].Key.Pos
	}
	e.instances = readList(r, n, "instances", r.instancePattern)
	e.calls = readList(r, n, "calls", func(item *source.Node) *messagePattern {
		return r.messagePattern(item, "a call", r.callee)
	})
	e.replies = readList(r, n, "replies", func(item *source.Node) *messagePattern {
		return r.messagePattern(item, "a reply", r.request)
	})
	e.unconsumed = readList(r, n, "unconsumed", func(item *source.Node) *messagePattern {
		return r.messagePattern(item, "an unconsumed message", r.unconsumed, "fate")
	})
	e.tasks, e.milestones, e.decisions = r.facts(n, "task"), r.facts(n, "milestone"), r.facts(n, "decision")
	e.uncaught = readList(r, n, "uncaught", r.standardFault)
	return e
}

// readList reads the list under a key. One item may stand for a list of one.
func readList[Item any](r *reader, expect *source.Node, key string, read func(*source.Node) Item) *listPattern[Item] {
	n := expect.Get(key)
	if n == nil {
		return nil
	}
	list := &listPattern[Item]{pos: n.Pos}
	switch n.Kind {
	case source.List:
		for _, item := range n.Items {
			list.items = append(list.items, read(item))
		}
	case source.Map, source.Text:
		list.items = []Item{read(n)}
	default:
		r.Errorf(n.Pos, "%s must be a list, not %s", key, describe(n)).Suggestion = "to expect none, write " + key + ": []"
	}
	return list
}

func (r *reader) instancePattern(n *source.Node) *instancePattern {
	if n.Kind == source.Text {
		return &instancePattern{pos: n.Pos, statusPos: n.Pos, status: oneOf(r, n, "status", statuses)}
	}
	r.Fields(n, "an instance", append(slices.Clip(instanceKeys), "process")...)
	p := r.instanceFields(n)
	if process := n.Get("process"); process != nil {
		p.process = r.written(process, "process")
	}
	return p
}

func (r *reader) instanceFields(n *source.Node) *instancePattern {
	p := &instancePattern{pos: n.Pos, output: r.value(n.Get("output")), elapsed: r.duration(n.Get("elapsed")), fault: r.faultPattern(n.Get("fault"))}
	if status := n.Get("status"); status != nil {
		p.statusPos, p.status = status.Pos, oneOf(r, status, "status", statuses)
	}
	return p
}

func (r *reader) faultPattern(n *source.Node) *faultPattern {
	if n == nil {
		return nil
	}
	if n.Kind != source.Map {
		return &faultPattern{pos: n.Pos, name: r.faultName(n)}
	}
	r.Fields(n, "a fault", "name", "message", "data")
	p := &faultPattern{pos: n.Pos, message: r.value(n.Get("message")), data: r.value(n.Get("data"))}
	if name := n.Get("name"); name != nil && name.Kind != source.Null {
		p.name = r.faultName(name)
	} else if name != nil || !mentions(n, "name") {
		r.Errorf(n.Pos, "a fault needs its name")
	}
	return p
}

func (r *reader) messagePattern(n *source.Node, what string, readName func(*source.Node) string, moreKeys ...string) *messagePattern {
	if n.Kind != source.Map {
		return &messagePattern{pos: n.Pos, to: readName(n)}
	}
	r.Fields(n, what, append([]string{"to", "with", "fault"}, moreKeys...)...)
	p := &messagePattern{pos: n.Pos, with: r.value(n.Get("with")), fault: r.faultPattern(n.Get("fault"))}
	if to := n.Get("to"); to != nil {
		p.to = readName(to)
	} else if !mentions(n, "to") {
		r.Errorf(n.Pos, "%s needs the key to, which names its operation", what)
	}
	if fate := n.Get("fate"); fate != nil && fate.Text == string(segno.Consumed) {
		r.Errorf(fate.Pos, "a consumed message is not listed under unconsumed")
	} else if fate != nil {
		p.fate = oneOf(r, fate, "fate", unconsumedFates)
	}
	return p
}
