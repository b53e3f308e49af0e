package dsl

import (
	"cmp"
	"slices"

	"github.com/segno/segno/dsl/source"
)

// parse builds the tree of activities, checking keys and shapes. It reports whether there is a tree.
func (c *compiler) parse(root *source.Node) bool {
	if root.Kind != source.Map {
		c.errorf(root.Pos, "a process must be a map with the keys segno, process and do, not %s", describe(root))
		return false
	}
	f := c.fields(root, processForm)
	if n := f.get("segno"); n != nil && (n.Kind != source.Number || n.Text != "1") {
		c.errorf(n.Pos, "segno must be the number 1, the only version of the language that is supported, not %s", describe(n)).
			Suggestion = "write segno: 1"
	}
	p := c.process
	p.Name = c.name(f.get("process"), "the process")
	p.Description = description(f)
	p.Microflow = f.get("durable") != nil && !f.isTrue("durable")
	p.Root = &Activity{Pos: f.pos("process"), Name: p.Name, Description: p.Description, Label: label("process", p.Name), Implicit: true}
	p.Root.Kind = c.scope(ProcessScope, c.body(f, "do"), f)
	c.written[p.Root] = f
	c.number(p.Root)
	return true
}

func description(f *fields) string {
	if n := f.get("description"); n != nil && n.Kind != source.Null {
		return n.Text
	}
	return ""
}

func activityNamed(word string) *form {
	if i := slices.IndexFunc(activityForms, func(f *form) bool { return f.head() == word }); i >= 0 {
		return activityForms[i]
	}
	return nil
}

// activities parses a list, leaving out the entries that are no activity.
func (c *compiler) activities(n *source.Node) []*Activity {
	var all []*Activity
	for _, item := range itemsOf(n) {
		var f *fields
		switch item.Kind {
		case source.Map:
			f = c.entry(item, "an activity", activityForms...)
		case source.Text:
			f = c.bareWord(item)
		default:
			c.lost.addNode(item)
			c.errorf(item.Pos, "an activity must be a map, or one of the bare words %s, not %s", list(bareWords, "or"), describe(item))
		}
		if f != nil {
			all = append(all, c.activity(f))
		}
	}
	return all
}

func (c *compiler) bareWord(n *source.Node) *fields {
	if slices.Contains(bareWords, n.Text) {
		return &fields{form: activityNamed(n.Text), at: n.Pos}
	}
	rule := "only " + list(bareWords, "and") + " may stand as bare words"
	if f := activityNamed(n.Text); f != nil {
		c.errorf(n.Pos, "%s needs a colon and a value: %s", f.what, rule).Suggestion = "write " + n.Text + ": …"
	} else if name, ok := meant(n.Text, heads(activityForms)); ok {
		c.lost.words[name] = true
		c.errorf(n.Pos, "unknown activity %q; did you mean %q?", shorten(n.Text), name).Suggestion = "write " + name
	} else {
		c.errorf(n.Pos, "unknown activity %q: %s", shorten(n.Text), rule).
			Suggestion = "any other activity is a key, a colon, a space and a value, as in wait: 1s"
	}
	return nil
}

func (c *compiler) activity(f *fields) *Activity {
	a := &Activity{Pos: f.at, Name: c.name(f.get("name"), "an activity"), Description: description(f), Label: headLabel(f)}
	c.written[a] = f
	switch f.form.head() {
	case "receive":
		a.Kind = &Receive{}
	case "reply":
		a.Kind = &Reply{}
	case "invoke":
		a.Kind = &Invoke{}
	case "send":
		a.Kind = &Send{}
	case "call":
		a.Kind = &Call{Peer: c.word(f, "autonomy", "child", "peer") == 1, Detach: f.isTrue("detach")}
	case "task":
		a.Kind = &Task{}
	case "decide":
		a.Kind = &Decide{}
	case "milestone":
		a.Kind = &Milestone{}
	case "assign":
		a.Kind = &Assign{}
	case "validate":
		a.Kind = &Validate{}
	case "sequence":
		a.Kind = &Sequence{Steps: c.activities(f.head())}
	case "flow":
		c.needsEntry(f, "activity")
		a.Kind = &Flow{Branches: c.activities(f.head()), Join: FlowJoin(c.word(f, "join", joinNames...))}
	case "switch":
		c.needsEntry(f, "case with when and do")
		a.Kind = c.switchOf(f)
	case "while":
		a.Kind = &While{Do: c.body(f, "do")}
	case "repeatUntil":
		a.Kind = &RepeatUntil{Do: c.body(f, "do")}
	case "forEach":
		a.Kind = &ForEach{Iteration: c.iteration(a, f)}
	case "pick":
		a.Kind = c.pick(f)
	case "wait":
		a.Kind = &Wait{}
	case "scope":
		if name := c.optionalName(f.head(), "a scope"); name != "" {
			a.Name = name
		}
		a.Label = label("scope", a.Name)
		a.Kind = c.scope(WrittenScope, c.body(f, "do"), f)
	case "throw":
		a.Kind = &Throw{}
	case "rethrow":
		a.Kind = &Rethrow{}
	case "compensate":
		a.Kind = &Compensate{}
	case "exit":
		a.Kind = &Exit{}
	case "empty":
		a.Kind = &Empty{}
	case "log":
		a.Kind = &Log{Written: cmp.Or(f.head(), &source.Node{}).Text}
	case "opaque":
		a.Kind = &Empty{}
		c.errorf(f.at, "this activity is opaque: it is still to be written").Suggestion = "put the activities that belong here in its place, or empty"
	}
	if needsScope(a, f) {
		return c.invokeScope(a, f)
	}
	return a
}

// needsScope reports whether a is to be the body of an InvokeScope.
func needsScope(a *Activity, f *fields) bool {
	switch a.Kind.(type) {
	case *Invoke, *Call, *Task:
		return isChildCall(a) || f.has("faultHandlers") || f.has("compensationHandler") || f.has("eventHandlers")
	}
	return false
}

func (c *compiler) needsEntry(f *fields, what string) {
	if n := f.head(); n != nil && len(n.Items) == 0 {
		c.errorf(f.at, "%s cannot be empty: it needs at least one %s", f.form.what, what)
	}
}

// body returns the implicit sequence of the list under key.
func (c *compiler) body(f *fields, key string) *Activity {
	return &Activity{Pos: f.pos(key), Label: "do", Implicit: true, Kind: &Sequence{Steps: c.activities(f.get(key))}}
}

// arm returns the sequence of a case or of a pick's arm.
func (c *compiler) arm(f *fields, key string) *Activity {
	a := c.body(f, key)
	a.Pos, a.Label = f.at, headLabel(f)
	c.written[a] = f
	return a
}

func (c *compiler) switchOf(f *fields) *Switch {
	s := &Switch{}
	items := itemsOf(f.head())
	for i, item := range items {
		switch e := c.entry(item, "a case of a switch", caseForm, otherwiseForm); {
		case e == nil:
		case e.form == caseForm:
			s.Cases = append(s.Cases, Case{Do: c.arm(e, "do")})
		default:
			if i < len(items)-1 {
				c.errorf(e.at, "otherwise must be the last case of a switch, and the only one: the case after it can never be reached")
			}
			s.Cases = append(s.Cases, Case{Do: c.arm(e, "otherwise")})
		}
	}
	return s
}

func (c *compiler) pick(f *fields) *Pick {
	p := &Pick{}
	items := itemsOf(f.head())
	for _, item := range items {
		switch e := c.entry(item, "an arm of a pick", onMessageForm, onAlarmForm); {
		case e == nil:
		case e.form == onMessageForm:
			p.Messages = append(p.Messages, &OnMessage{Do: c.arm(e, "do")})
		default:
			p.Alarms = append(p.Alarms, &OnAlarm{Pos: e.at, Do: c.arm(e, "do")})
		}
	}
	if f.head() != nil && len(p.Alarms) == len(items) {
		c.errorf(f.at, "a pick needs at least one onMessage arm").Suggestion = "to wait only for a time, use wait"
	}
	return p
}
